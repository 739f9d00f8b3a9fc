import { randomBytes, randomUUID, scryptSync } from "node:crypto";
import { rmSync } from "node:fs";
import path from "node:path";
import getPort from "get-port";
import Database from "libsql";
import { hashPassword } from "@/lib/access/passwords";
import { newSecret } from "@/lib/access/secret";
import { LockHeld, withWriteLock } from "@/lib/db/write-lock";
import { codeOf } from "@/lib/errors/refusal";
import type { Level } from "@/lib/levels/level";
import { Client } from "./client";
import { Command, runglass, scratchDir, type CommandOptions, type Env } from "./command";
import { createDatabase, POSTGRES_URL, queryPostgres } from "./postgres";
import { until } from "./wait";
import { RunWriter } from "./writer";

export const PASSWORD = "correct horse battery";

/** Seconds to `pass`, for a site with the default settings. */
export const [TO_SETTLE, TO_STALL] = [31, 601];

let passwordHash: Promise<string> | undefined;

/** A hash names its own cost, so a sign-in against the quick one takes the usual path and no time. */
async function hashOfPassword() {
  if (!process.env.RUNGLASS_TEST_QUICK_SIGN_IN) return (passwordHash ??= hashPassword(PASSWORD));
  return `scrypt$16$1$1$${btoa("salt")}$${scryptSync(PASSWORD, "salt", 32, { N: 16, r: 1, p: 1 }).toString("base64")}`;
}

export interface Member extends Client {
  email: string;
}

/** It must not wait inside SQLite: a `LocalSite` needs this thread to end the transaction that holds the lock. */
function begin(database: Database.Database) {
  try {
    database.exec("PRAGMA busy_timeout = 0; BEGIN IMMEDIATE");
  } catch (error) {
    throw codeOf(error)?.startsWith("SQLITE_BUSY") ? new LockHeld() : error;
  }
}

/** The production build on a data folder and a port of its own. */
export class Site {
  server: Command | undefined;
  readonly anonymous: Client;
  protected migrated: Promise<unknown> | undefined;
  private readonly keys = new Map<string, Promise<Client>>();

  constructor(
    readonly url: string,
    readonly dataDir: string,
    readonly env: Env,
    private readonly dropDatabase?: () => Promise<unknown>,
  ) {
    this.anonymous = new Client(url);
  }

  /** A site that is not serving yet. */
  static async create<Kind extends typeof Site>(this: Kind, env: Env = {}) {
    const port = await getPort({ host: "127.0.0.1" });
    const dataDir = scratchDir();
    const database =
      POSTGRES_URL === undefined || "DATABASE_URL" in env ? undefined : await createDatabase(POSTGRES_URL);
    const settings = { PORT: String(port), RUNGLASS_DATA: dataDir, DATABASE_URL: database?.url, ...env };
    return new this(`http://127.0.0.1:${port}`, dataDir, settings, database?.drop) as InstanceType<Kind>;
  }

  static async start<Kind extends typeof Site>(this: Kind, env: Env = {}, serveArgs: string[] = []) {
    const site = await this.create(env);
    await site.serve(serveArgs);
    return site;
  }

  async serve(args: string[] = []) {
    const server = (this.server = this.spawn(["serve", ...args]));
    await until(async () => {
      if ((server.child.exitCode ?? server.child.signalCode) !== null)
        throw new Error(`The server exited: ${server.stderr}`);
      return (await fetch(`${this.url}/api/health`).catch(() => null))?.ok;
    }, "the server to be ready");
    this.migrated ??= Promise.resolve();
  }

  async stop(signal?: NodeJS.Signals) {
    return this.server?.stop(signal);
  }

  /**
   * Makes every open run's silence longer, and waits while the server settles or stalls those that fall due. With a
   * short settle time instead, a busy machine would seal a run between two of a test's requests.
   */
  async pass(seconds: number) {
    const [ms, open] = [seconds * 1000, `"evidence" = 'open' AND NOT "hidden"`];
    await this.sql(`UPDATE "Run" SET "heardAt" = "heardAt" - ${ms}, "dueAt" = "dueAt" - ${ms} WHERE ${open}`);
    const due = `SELECT 1 FROM "Run" WHERE ${open} AND "dueAt" <= ${Date.now()}`;
    await until(async () => (await this.sql(due)).length === 0, "the sweep");
  }

  /** Stops the site and deletes its data. */
  async close() {
    await this.stop("SIGKILL");
    await this.dropDatabase?.();
    rmSync(this.dataDir, { recursive: true, force: true });
  }

  spawn(args: string[], options: CommandOptions = {}) {
    return new Command(args, { ...options, env: { ...this.env, ...options.env } });
  }

  run(args: string[], options: CommandOptions = {}) {
    return runglass(args, { ...options, env: { ...this.env, ...options.env } });
  }

  /** The output of a command that must succeed. */
  async ok(args: string[], options?: CommandOptions) {
    const { code, stdout, stderr } = await this.run(args, options);
    if (code !== 0) throw new Error(`runglass ${args.join(" ")} exited with ${code}: ${stderr}`);
    return stdout.trim();
  }

  /** A new user with a personal token, who signs in with `PASSWORD`. Rows are far quicker than the three commands. */
  async member(level: Level | null, { project = "default", admin = false } = {}): Promise<Member> {
    const email = `${level ?? "nobody"}-${randomBytes(3).toString("hex")}@example.com`;
    const userId = await this.insert("User", { email, passwordHash: await hashOfPassword(), admin: Number(admin) });
    if (level !== null) await this.insert("Grant", { userId, projectName: project, level });
    return Object.assign(await this.withToken("rgp", { kind: "personal", userId }), { email });
  }

  /** For setting a test up, as is `grant`. A test of the change itself uses the command or the API. */
  async addProject(name: string) {
    await this.changeAccess(`INSERT INTO "Project" ("name") VALUES ($1)`, name);
  }

  /** A level in a project in which the user has none yet. */
  async grant(email: string, project: string, level: Level) {
    await this.changeAccess(
      `INSERT INTO "Grant" ("id", "userId", "projectName", "level")
       VALUES ($1, (SELECT "id" FROM "User" WHERE "email" = $2), $3, $4)`,
      ...[randomUUID(), email, project, level],
    );
  }

  private async changeAccess(text: string, ...values: unknown[]) {
    await (this.migrated ??= this.makeSite());
    await this.sql(text, ...values);
    await this.sql(`UPDATE "Site" SET "accessRevision" = "accessRevision" + 1`);
  }

  /** A client with the project's ingest key, which is its `token`. */
  ingest(project = "default") {
    const key = this.keys.get(project) ?? this.withToken("rgi", { kind: "ingest", projectName: project });
    this.keys.set(project, key);
    return key;
  }

  private async withToken(prefix: string, columns: object) {
    const { secret, hash } = newSecret(prefix);
    await this.insert("Token", { hash, name: "Command line", ...columns });
    return new Client(this.url, secret);
  }

  /** Makes the site without serving it, unless it is there. */
  async makeSite() {
    await this.ok(["token", "create", "--ingest", "default", "--name", "Making the site"]);
    await this.sql(`DELETE FROM "Token" WHERE "name" = 'Making the site'`);
    await this.sql(`DELETE FROM "AuditEntry" WHERE "id" = (SELECT max("id") FROM "AuditEntry")`);
  }

  private async insert(table: string, columns: object) {
    await (this.migrated ??= this.makeSite());
    const row = { id: randomUUID(), ...columns };
    const names = Object.keys(row);
    await this.sql(
      `INSERT INTO "${table}" (${names.map((name) => `"${name}"`)}) VALUES (${names.map((_, index) => `$${index + 1}`)})`,
      ...Object.values(row),
    );
    return row.id;
  }

  async writer(id?: string, project?: string) {
    return new RunWriter(await this.ingest(project), id);
  }

  /** Goes behind the site's back, as someone who holds the database could. Parameters are `$1`, `$2` and so on, in order. */
  async sql(text: string, ...values: unknown[]) {
    if (this.env.DATABASE_URL) return queryPostgres(this.env.DATABASE_URL, text, values);
    const database = new Database(path.join(this.env.RUNGLASS_DATA ?? this.dataDir, "runglass.db"));
    try {
      database.exec("PRAGMA busy_timeout = 10000");
      const statement = database.prepare(text.replace(/\$\d+/g, "?"));
      if (/^\s*(select|pragma)/i.test(text)) return statement.all(values) as Awaited<ReturnType<typeof queryPostgres>>;
      await withWriteLock(() => {
        begin(database);
        statement.run(values);
        database.exec("COMMIT");
      });
      return [];
    } finally {
      if (database.inTransaction) database.exec("ROLLBACK");
      database.close();
    }
  }
}
