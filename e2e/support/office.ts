import { randomBytes, randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { encode } from "next-auth/jwt";
import type { Level } from "@/lib/levels/level";
import { Client } from "./client";
import { PASSWORD, type Site } from "./site";
import { until } from "./wait";
import { RunWriter } from "./writer";

/** Calls a site as a browser on its pages would: with the cookies that it was given, and the site's origin. */
export class Session extends Client {
  readonly cookies = new Map<string, string>();

  constructor(
    url: string,
    readonly email: string,
    token?: string,
  ) {
    super(url, token);
  }

  /** Signed in behind the site's back, which spares a test two slow password hashes. */
  static async of(site: Site, email: string) {
    const id = randomUUID();
    await site.sql(
      'INSERT INTO "Session" ("id", "expiresAt", "userId") VALUES ($1, $2, (SELECT "id" FROM "User" WHERE "email" = $3))',
      id,
      inSeconds(3600),
      email,
    );
    const secret = readFileSync(join(site.dataDir, "secret"), "utf8").trim();
    const session = new Session(site.url, email);
    session.cookies.set("next-auth.session-token", await encode({ token: { sub: id }, secret }));
    return session;
  }

  override async fetch(path: string, init: RequestInit = {}) {
    const headers = new Headers(init.headers);
    headers.set("cookie", [...this.cookies].map((pair) => pair.join("=")).join("; "));
    if (!headers.has("origin")) headers.set("origin", this.url);
    const response = await super.fetch(path, { ...init, headers });
    for (const cookie of response.headers.getSetCookie()) {
      const [, name = "", value = ""] = /^([^=]+)=([^;]*)/.exec(cookie) ?? [];
      this.cookies.set(name, value);
    }
    return response;
  }

  /** Gives the code of the error, or null. */
  async signIn(password = PASSWORD) {
    const { csrfToken } = await this.json("/api/auth/csrf");
    const body = new URLSearchParams({ csrfToken, email: this.email, password, json: "true" });
    const { url } = await (await this.fetch("/api/auth/callback/credentials", { method: "POST", body })).json();
    return new URL(url).searchParams.get("error");
  }

  async newToken(terms: object = {}) {
    return new Client(this.url, (await must(this.send("POST", "/api/tokens", { name: "Test", ...terms }))).secret);
  }
}

/** The JSON of a reply that must be a success. */
export async function must(sending: Promise<Response>) {
  const response = await sending;
  const text = await response.text();
  if (!response.ok) throw new Error(`${response.url} was answered with ${response.status}: ${text}`);
  return text === "" ? undefined : JSON.parse(text);
}

export async function problemOf(sending: Promise<Response>) {
  const response = await sending;
  return `${response.status} ${response.ok ? "" : (await response.json()).code}`.trim();
}

export function tokenIn(link: string) {
  return new URL(link).searchParams.get("token") ?? "";
}

export function setupLinkOf(site: Site) {
  return until(() => /http\S+\/setup\S+/.exec(site.server?.stdout ?? "")?.[0], "the set-up link");
}

export function unique(name: string) {
  return `${name}-${randomBytes(3).toString("hex")}`;
}

export function inSeconds(seconds: number) {
  return new Date(Date.now() + seconds * 1000).toISOString();
}

/** An admin who has bodies in the default project, and sets things up over HTTP. */
export class Office extends Session {
  private constructor(
    private readonly site: Site,
    { email, cookies, token }: Session,
  ) {
    super(site.url, email, token);
    for (const [name, value] of cookies) this.cookies.set(name, value);
  }

  static async open(site: Site) {
    return new Office(site, await Session.of(site, (await site.member("bodies", { admin: true })).email));
  }

  /** For a `LocalSite`, which reads no cookies. */
  static async withToken(site: Site) {
    const { email, token } = await site.member("bodies", { admin: true });
    return new Office(site, new Session(site.url, email, token));
  }

  admin(method: string, path: string, body?: unknown) {
    return must(this.send(method, `/api/admin/${path}`, body));
  }

  grant(holder: { user: string } | { team: string }, level: Level | null, terms: object = {}) {
    return this.admin("PUT", "grants", { project: "default", ...holder, level, ...terms });
  }

  /** Someone new, who is signed in. */
  async person(level: Level | null, { project, team }: { project?: string; team?: string } = {}) {
    const { email } = await this.site.member(level, { project });
    if (team !== undefined) await this.admin("PUT", `teams/${team}/members/${email}`);
    return Session.of(this.site, email);
  }

  async add(kind: "team" | "project", name = unique(kind)) {
    await this.admin("POST", `${kind}s`, { name });
    return name;
  }

  async key(project = "default", terms: object = {}) {
    const { secret } = await must(this.send("POST", `/api/projects/${project}/keys`, { name: "Test", ...terms }));
    return new Client(this.url, secret);
  }

  async record(entries: object[], project?: string, id?: string) {
    return new RunWriter(await this.key(project), id).append(...entries);
  }
}
