import { afterAll, beforeAll, expect, test } from "vitest";
import { must, Office, problemOf, Session, setupLinkOf, tokenIn, unique } from "../support/office";
import { PASSWORD, Site } from "../support/site";

let site: Site;
let office: Office;
beforeAll(async () => void (office = await Office.open((site = await Site.start()))));
afterAll(() => site.close());

const join = (link: string, password = PASSWORD) =>
  problemOf(site.anonymous.send("POST", "/api/join", { token: tokenIn(link), password }));
const statusOf = async (session: Pick<Session, "fetch">) => (await session.fetch("/api/runs")).status;

test("the first visitor does not become admin, and the set-up link works once", async ({ onTestFinished }) => {
  const fresh = await Site.start();
  onTestFinished(() => fresh.close());
  const token = tokenIn(await setupLinkOf(fresh));
  const setUp = (given: string, email: string) =>
    problemOf(fresh.anonymous.send("POST", "/api/setup", { token: given, email, password: PASSWORD }));

  expect(await fresh.anonymous.text("/setup")).toContain("does not work");
  expect(await fresh.anonymous.text("/sign-in")).not.toContain(token);
  expect(await setUp("", "visitor@example.com")).toBe("401 setup_link_invalid");
  const racing = await Promise.all([setUp(token, "one@example.com"), setUp(token, "two@example.com")]);
  expect(racing.sort()).toEqual(["204", "401 setup_link_invalid"]);
  expect(await fresh.sql('SELECT "email" FROM "User"')).toHaveLength(1);
});

test("a pasted list joins a team, and only new people get a link, which works once", async () => {
  const team = await office.add("team", "Kundendienst / Zürich 100%");
  await office.grant({ team }, "usage");
  const known = await office.person(null);
  const addresses = `Name;Email\r\nFinance;Finance@Example.com\r\n"Desk" <${known.email}>`;
  const { people, skipped } = await office.admin("POST", "users", { addresses, team });
  expect(people).toMatchObject([{ email: "finance@example.com" }, { email: known.email, url: null }]);
  expect(skipped).toEqual(["Name;Email"]);
  expect(await statusOf({ fetch: () => known.fetch("/api/runs?project=default") })).toBe(200);

  expect(await join(people[0].url, "short")).toBe("400 invalid_request");
  expect(await join(people[0].url)).toBe("204");
  expect(await join(people[0].url)).toBe("401 password_link_invalid");
  expect(await new Session(site.url, " FINANCE@example.com").signIn()).toBeNull();

  await office.admin("DELETE", `teams/${encodeURIComponent(team)}/members/${encodeURIComponent(known.email)}`);
  expect(await problemOf(known.fetch("/api/runs?project=default"))).toBe("404 not_found");
});

test("a list with one bad address invites nobody", async () => {
  const good = `${unique("desk")}@example.com`;
  expect(await problemOf(office.send("POST", "/api/admin/users", { addresses: `${good}\nlegal@example,com` }))).toBe(
    "400 bad_address",
  );
  expect(await office.text("/api/admin/directory")).not.toContain(good);
});

test("a reset link replaces the password and the link before it, and ends every session", async () => {
  const person = await office.person(null);
  const reset = async () => (await office.admin("POST", `users/${person.email}/reset`)).url;
  const [first, second] = [await reset(), await reset()];
  expect(await join(first)).toBe("401 password_link_invalid");
  expect(await statusOf(person)).toBe(200);
  expect(await join(second, "a new password")).toBe("204");
  expect(await statusOf(person)).toBe(401);
  expect(await person.signIn()).toBe("CredentialsSignin");
  expect(await person.signIn("a new password")).toBeNull();
});

test.each([
  ["demoted", "PATCH", { admin: false }],
  ["disabled", "PATCH", { disabled: true }],
  ["removed", "DELETE", undefined],
])("an admin who is %s gets no account by the links that they made", async (_, method, change) => {
  const leaver = await site.member(null, { admin: true });
  const [colleague, other] = [await site.member("bodies"), await site.member("bodies")];
  const addresses = `${unique("new")}@example.com`;
  const [invited] = (await must(leaver.send("POST", "/api/admin/users", { addresses }))).people;
  const reset = await must(leaver.send("POST", `/api/admin/users/${colleague.email}/reset`));
  const listed = async () => (await office.admin("GET", "directory")).users.find(({ email }) => email === addresses);
  expect(await listed()).toMatchObject({ state: "invited", invitation_ended: false });
  const anothers = await office.admin("POST", `users/${other.email}/reset`);

  await office.admin(method, `users/${leaver.email}`, change);

  expect(await join(reset.url)).toBe("401 password_link_invalid");
  expect(await join(invited.url)).toBe("401 password_link_invalid");
  expect(await listed()).toMatchObject({ state: "invited", invitation_ended: true });
  expect(await join(anothers.url)).toBe("204");
});

test("changing a password needs the old one, and signs out the other browsers", async () => {
  const here = await office.person(null);
  const there = new Session(site.url, here.email);
  await there.signIn();
  const change = (current: string) =>
    problemOf(here.send("PUT", "/api/account/password", { current, password: "a new password" }));
  expect(await change("not it")).toBe("403 wrong_password");
  expect(await change(PASSWORD)).toBe("204");
  expect([await statusOf(here), await statusOf(there)]).toEqual([200, 401]);
  expect(await there.json("/api/auth/session")).toEqual({});
});

test("a disabled user cannot sign in, and enabling them does not bring an old session back", async () => {
  const person = await office.person("names");
  const token = await person.newToken();
  await office.admin("PATCH", `users/${person.email}`, { disabled: true });
  expect(await new Session(site.url, person.email).signIn()).toBe("CredentialsSignin");
  const { tokens } = await office.admin("GET", "tokens");
  expect(tokens).toContainEqual(expect.objectContaining({ owner: person.email, stopped: "disabled" }));
  expect(tokens).toContainEqual(expect.objectContaining({ owner: office.email, stopped: null }));
  await office.admin("PATCH", `users/${person.email}`, { disabled: false });
  expect([await statusOf(person), await statusOf(token)]).toEqual([401, 200]);
});

test("the last admin who can sign in cannot be demoted, disabled or removed", async () => {
  const invited = `${unique("deputy")}@example.com`;
  await office.admin("POST", "users", { addresses: invited });
  await office.admin("PATCH", `users/${invited}`, { admin: true });
  const path = `/api/admin/users/${office.email}`;
  for (const [method, body] of [
    ["PATCH", { admin: false }],
    ["PATCH", { disabled: true }],
    ["DELETE", undefined],
  ] as const)
    expect(await problemOf(office.send(method, path, body))).toBe("409 last_admin");
  await office.admin("DELETE", `users/${invited}`);
});

test("a change with the cookie must come from the site's own pages", async () => {
  const addTeam = (client: Pick<Session, "fetch">, headers: Record<string, string>) =>
    problemOf(
      client.fetch("/api/admin/teams", { method: "POST", headers, body: JSON.stringify({ name: unique("team") }) }),
    );
  for (const origin of ["https://other.example.com", "http://127.0.0.1:1", "null"])
    expect(await addTeam(office, { origin })).toBe("403 cross_origin");
  expect(await addTeam(office, { "sec-fetch-site": "same-site" })).toBe("403 cross_origin");
  expect(await addTeam(office, { "sec-fetch-site": "same-origin" })).toBe("204");
  expect(await addTeam(await office.newToken(), { origin: "https://other.example.com" })).toBe("204");
});

test("a token cannot make a token, and a revoked key writes no more", async () => {
  expect(await problemOf((await office.newToken()).send("POST", "/api/tokens", { name: "Heir" }))).toBe(
    "403 sign_in_needed",
  );
  const key = await office.key("default", { name: "Nightly" });
  const write = () => problemOf(key.send("POST", "/api/ingest/runs/nightly", { from: 0 }));
  expect(await write()).toBe("200");
  const [listed] = (await office.json("/api/admin/tokens")).tokens;
  expect(listed).toMatchObject({ name: "Nightly", owner: "default", last_used_at: expect.any(String) });
  await must(office.send("DELETE", `/api/tokens/${listed.id}`));
  expect(await write()).toBe("401 unauthenticated");
});

test("a policy sets the ceiling, and one with a fault changes nothing", async () => {
  const project = await office.add("project");
  const use = (policy: string) => problemOf(office.send("PATCH", `/api/admin/projects/${project}`, { policy }));
  const ceiling = async () =>
    (await office.json("/api/admin/directory")).projects.find(({ name }: { name: string }) => name === project).ceiling;
  expect(await use("version: 1\ndestinations:\n  browser: { kind: live, receives: usage }")).toBe("204");
  expect(await use("version: 1\ndestinations:\n  browser: { kind: live, recieves: bodies }")).toMatch(/^4/);
  expect(await ceiling()).toBe("usage");
  await use("version: 1");
  expect(await ceiling()).toBeNull();
  expect(await problemOf(office.fetch(`/api/runs?project=${project}`))).toBe("404 not_found");
});
