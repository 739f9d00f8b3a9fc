import { execFileSync, spawn, type ChildProcess } from "node:child_process";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

const COMMAND = fileURLToPath(new URL("../../bin/runglass.js", import.meta.url));

/** The built site, on loopback and on a data folder of its own. */
export class DemoSite {
  readonly url: string;
  server: ChildProcess | undefined;
  private readonly env: NodeJS.ProcessEnv;

  constructor(port: number, dataDir: string) {
    this.url = `http://127.0.0.1:${port}`;
    // The settings of a real site, its database above all, must not reach this one.
    this.env = { ...process.env };
    for (const name in this.env) if (/^(RUNGLASS_|NEXTAUTH_|DATABASE_URL$)/.test(name)) this.env[name] = undefined;
    Object.assign(this.env, { PORT: String(port), RUNGLASS_DATA: dataDir });
  }

  run(args: string[], input = ""): string {
    return execFileSync(process.execPath, [COMMAND, ...args], {
      env: this.env,
      input,
      encoding: "utf8",
      stdio: "pipe",
    }).trim();
  }

  async serve(): Promise<ChildProcess> {
    const server = spawn(process.execPath, [COMMAND, "serve"], {
      env: this.env,
      stdio: ["ignore", "ignore", "pipe"],
    });
    this.server = server;
    // The site's own address would be the first link that a newcomer sees, and it leads to the sign-in form.
    createInterface(server.stderr).on("line", (line) => line.endsWith(this.url) || console.error(line));
    while (!(await fetch(`${this.url}/api/health`).catch(() => null))?.ok) {
      if (server.exitCode !== null) throw new Error("The demo's site did not start. Its own message is above.");
      await sleep(100);
    }
    return server;
  }
}
