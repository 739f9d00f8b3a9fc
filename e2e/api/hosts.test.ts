import { once } from "node:events";
import { request, type IncomingMessage } from "node:http";
import { text } from "node:stream/consumers";
import { afterAll, beforeAll, expect, test } from "vitest";
import { Session } from "../support/office";
import { Site } from "../support/site";

let site: Site;
beforeAll(async () => {
  site = await Site.start({ RUNGLASS_URL: "http://runglass.example.com", RUNGLASS_TRUSTED_PROXIES: "none" });
});
afterAll(() => site.close());

/** Always to the site's own socket. `fetch` cannot set Host. */
async function call(route: string, host: string, headers: Record<string, string> = {}) {
  const [method, path] = route.split(" ");
  const sent = request(site.url + path, { method, headers: { host, "content-type": "application/json", ...headers } });
  const [response] = (await once(sent.end(method === "POST" ? "{}" : undefined), "response")) as [IncomingMessage];
  return (await text(response)).includes("does not answer to that host") ? "refused" : response.statusCode;
}

const OPEN = ["GET /sign-in", "GET /api/health", "GET /api/auth/csrf", "GET /api/access"];

test.each(["127.0.0.1:1", "localhost", "[::1]:3000", "app.localhost", "Runglass.example.com:8443"])(
  "the host %s is answered",
  async (host) => {
    for (const route of OPEN) expect(await call(route, host), route).toBe(200);
  },
);

test.each(["other.example.com", "localhost.example.com", "127.0.0.1.example.com"])(
  "the host %s is refused without a key or token, also on the routes that are answered before Next",
  async (host) => {
    for (const route of [...OPEN, "GET /api/runs", "POST /v1/traces", "POST /api/ingest/runs/a", "POST /api/setup"])
      expect(await call(route, host), route).toBe("refused");
  },
);

test("under another host a key or token works, and a made-up one opens nothing", async () => {
  const host = "host.docker.internal:3000";
  const bearer = (token?: string) => ({ authorization: `Bearer ${token}` });
  const member = await site.member("names");
  expect(await call("POST /v1/traces", host, bearer((await site.ingest()).token))).toBe(200);
  expect(await call("GET /api/runs", host, bearer(member.token))).toBe(200);

  for (const route of [...OPEN, "POST /api/auth/callback/credentials", "POST /api/join"])
    expect(await call(route, host, bearer("made-up")), route).toBe("refused");
  const [cookie = []] = (await Session.of(site, member.email)).cookies;
  const headers = { cookie: cookie.join("="), "x-api-key": "made-up" };
  expect([await call("GET /api/runs", "localhost", headers), await call("GET /api/runs", host, headers)]).toEqual([
    200, 401,
  ]);
});

test("X-Forwarded-For from a caller that is no trusted proxy does not make it another client", async () => {
  for (const forwarded of ["192.0.2.1", "192.0.2.2"]) {
    const guesser = new Session(site.url, "someone@example.com");
    const { csrfToken } = await guesser.json("/api/auth/csrf");
    const body = new URLSearchParams({ csrfToken, email: guesser.email, password: "wrong" });
    await guesser.fetch("/api/auth/callback/credentials", {
      method: "POST",
      body,
      headers: { "x-forwarded-for": forwarded },
    });
  }
  expect(await site.sql(`SELECT "count" FROM "PasswordFailure" WHERE "address" IS NULL`)).toEqual([{ count: 2 }]);
});
