import { execFile, execFileSync } from "node:child_process";
import { appendFileSync, chownSync, rmSync } from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import getPort from "get-port";
import { scratchDir } from "./command";

/** The folder with `initdb` and `pg_ctl`. Without it, the tests that restart PostgreSQL are skipped. */
export const POSTGRES_BIN = process.env.RUNGLASS_TEST_POSTGRES_BIN;

/** PostgreSQL refuses to run as root. */
function owner() {
  if (process.getuid?.() !== 0) return undefined;
  const id = (flag: string) => Number(execFileSync("id", [flag, "postgres"], { encoding: "utf8" }));
  return { uid: id("-u"), gid: id("-g") };
}

/** A PostgreSQL server that one test has to itself, and so may crash. */
export class OwnPostgres {
  readonly url: string;
  private readonly dir = scratchDir();
  private readonly owner = owner();

  private constructor(private readonly port: number) {
    this.url = `postgresql://postgres@127.0.0.1:${port}/postgres`;
    if (this.owner) chownSync(this.dir, this.owner.uid, this.owner.gid);
  }

  /** With `tls`, it has a certificate that nobody signed, as a database in a private network often does. */
  static async start({ settings = [] as string[], tls = false } = {}) {
    const server = new OwnPostgres(await getPort({ host: "127.0.0.1" }));
    await server.run("initdb", "--username=postgres", "--auth=trust", "--encoding=UTF8", "--no-sync");
    if (tls) {
      const args =
        "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=db -keyout server.key -out server.crt";
      await promisify(execFile)("openssl", args.split(" "), { cwd: server.dir, ...server.owner });
    }
    appendFileSync(path.join(server.dir, "postgresql.conf"), [`ssl = ${tls}`, ...settings, ""].join("\n"));
    await server.serve();
    return server;
  }

  serve() {
    const options = `-h 127.0.0.1 -p ${this.port} -k ${this.dir} -c timezone=Pacific/Auckland`;
    return this.run("pg_ctl", "start", "--wait", "--log=log", "-o", options);
  }

  /** `immediate` is a crash, and `fast` an orderly stop that cuts every connection. */
  stop(mode: "immediate" | "fast") {
    return this.run("pg_ctl", "stop", "--wait", `--mode=${mode}`);
  }

  async close() {
    await this.stop("immediate").catch(() => {});
    rmSync(this.dir, { recursive: true, force: true });
  }

  private run(program: string, ...args: string[]) {
    const options = { cwd: this.dir, ...this.owner };
    return promisify(execFile)(path.join(POSTGRES_BIN as string, program), ["-D", this.dir, ...args], options);
  }
}
