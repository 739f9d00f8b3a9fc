import { randomBytes } from "node:crypto";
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
  ) {
    super(url);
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

/** A new site's first admin, who has bodies in the default project and sets things up over HTTP. */
export class Office extends Session {
  static async open(site: Site) {
    const office = new Office(site.url, "admin@example.com");
    const token = tokenIn(await setupLinkOf(site));
    await must(office.send("POST", "/api/setup", { token, email: office.email, password: PASSWORD }));
    await office.signIn();
    return office;
  }

  admin(method: string, path: string, body?: unknown) {
    return must(this.send(method, `/api/admin/${path}`, body));
  }

  grant(holder: { user: string } | { team: string }, level: Level | null, terms: object = {}) {
    return this.admin("PUT", "grants", { project: "default", ...holder, level, ...terms });
  }

  /** Someone new, invited and signed in. */
  async person(level: Level | null, { project = "default", team = undefined as string | undefined, email = `${unique(level ?? "nobody")}@example.com` } = {}) {
    const { people } = await this.admin("POST", "users", { addresses: email, team });
    await must(this.send("POST", "/api/join", { token: tokenIn(people[0].url), password: PASSWORD }));
    if (level !== null) await this.grant({ user: email }, level, { project });
    const session = new Session(this.url, email);
    await session.signIn();
    return session;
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
