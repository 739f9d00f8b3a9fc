import Database from "libsql";
import { afterAll, beforeAll, expect, test } from "vitest";
import { readAudit } from "@/lib/access/audit/read";
import { readDirectory } from "@/lib/access/directory";
import { viewerOfSession } from "@/lib/access/sessions";
import type { Claims } from "@/lib/access/sign-in/claims";
import { inviteUsers } from "@/lib/access/sign-in/invitations";
import { signInWithProvider } from "@/lib/access/sign-in/provider";
import type { ProviderSettings } from "@/lib/access/sign-in/settings";
import { addTeam } from "@/lib/access/teams";
import { changeUser } from "@/lib/access/user-changes";
import { OPERATOR } from "@/lib/access/viewer";
import { MIGRATIONS } from "@/lib/db/generated/migrations";
import { LocalSite } from "../support/local-site";
import { unique } from "../support/office";

const GOOGLE = "https://accounts.google.com";
const HOUR = 3600;

let site: LocalSite;
beforeAll(async () => void (site = await LocalSite.start()));
afterAll(() => site.close());

function signIn(email: string, claims: Claims = {}, domains: string[] = []) {
  const all = { iss: "https://id.example.com", sub: `id of ${email}`, email, email_verified: true, ...claims };
  return signInWithProvider(all, { domains, groupsClaim: "groups" } as ProviderSettings);
}

/** Whose account it opened, or the refusal's code. */
function outcomeOf(...given: Parameters<typeof signIn>) {
  return signIn(...given).then(
    async (session) => (await viewerOfSession(session))?.email,
    (error) => error.code,
  );
}

async function invited(domain = "example.com") {
  const email = `${unique("person")}@${domain}`;
  await inviteUsers(OPERATOR, { addresses: email });
  return email;
}

async function personOf(address: string) {
  return (await readDirectory(OPERATOR)).users.find(({ email }) => email === address);
}

test("only invited people and listed domains are admitted", async () => {
  expect(await outcomeOf("stranger@example.net")).toBe("not_invited");
  expect(await outcomeOf("stranger@sub.example.com", {}, ["example.com"])).toBe("not_invited");
  expect(await personOf("stranger@example.net")).toBeUndefined();
  const guest = await invited("example.net");
  expect(await outcomeOf(guest, {}, ["example.com"])).toBe(guest);

  const email = "colleague@example.org";
  expect(await outcomeOf(email, {}, ["example.org"])).toBe(email);
  expect(await outcomeOf(email)).toBe("not_invited");
  await inviteUsers(OPERATOR, { addresses: email });
  expect(await outcomeOf(email)).toBe(email);
});

test("a Google account with a company's address must be one that the company manages", async () => {
  const { email } = await site.member("bodies", { admin: true });
  for (const hd of [undefined, "", "example.net"])
    expect(await outcomeOf(email, { iss: GOOGLE, hd })).toBe("account_unmanaged");
  expect(await outcomeOf(email, { iss: GOOGLE, hd: "example.com" })).toBe(email);
  expect(await outcomeOf(email, { iss: GOOGLE, hd: "example.org" }, ["example.org"])).toBe(email);
  const guest = await invited("gmail.com");
  expect(await outcomeOf(guest, { iss: GOOGLE })).toBe(guest);
});

test("an account is bound to the issuer and subject that first opened it, until an admin resets that", async () => {
  const email = await invited();
  const session = await signIn(email, { sub: "first" });
  expect(await outcomeOf(email, { sub: "second" })).toBe("identity_mismatch");
  expect(await outcomeOf(email, { sub: "first", iss: "https://other.example.com" })).toBe("identity_mismatch");
  expect(await outcomeOf("renamed@example.com", { sub: "first" })).toBe(email);

  await changeUser(OPERATOR, email, { unbind: true });
  expect(await viewerOfSession(session)).toBeNull();
  expect(await outcomeOf(email, { sub: "second" })).toBe(email);
});

test.each([
  [true, true],
  ["1", true],
  ["true", true],
  ["0", false],
  [false, false],
  [undefined, false],
])("with Entra's xms_edov %j, an address is verified: %s", async (xms_edov, isVerified) => {
  const email = await invited();
  expect(await outcomeOf(email, { email_verified: undefined, xms_edov })).toBe(isVerified ? email : "email_unverified");
});

test("Keycloak's paths name teams, and a groups overage keeps them and says so", async () => {
  for (const team of ["Platform", "Admins", "Sales/Europe"]) await addTeam(OPERATOR, team);
  const email = await invited();
  const teamsAfter = async (claims: Claims) => {
    await signIn(email, claims);
    return (await personOf(email))?.teams.map(({ name }) => name);
  };
  const teams = ["Platform", "Sales/Europe"];
  expect(await teamsAfter({ groups: ["/platform", "/sales/admins", "/sales/europe"] })).toEqual(teams);
  expect(await teamsAfter({ _claim_names: { groups: "src1" } })).toEqual(teams);
  expect(await teamsAfter({ hasgroups: true })).toEqual(teams);
  expect((await readAudit(OPERATOR, { action: "team.unsynced", person: email, limit: 9 })).entries).toHaveLength(2);
  expect(await teamsAfter({})).toEqual([]);
});

test("a session ends after 12 hours, and tokens lapse after 30 days without a sign-in", async () => {
  const [member, withPassword] = [await site.member("names"), await site.member("names")];
  const statuses = () =>
    Promise.all([member, withPassword].map(async (client) => (await client.fetch("/api/runs")).status));
  const session = await signIn(member.email);
  await site.pass(11 * HOUR);
  expect(await viewerOfSession(session)).not.toBeNull();
  await site.pass(HOUR);
  expect(await viewerOfSession(session)).toBeNull();

  await site.pass(29 * 24 * HOUR);
  expect(await statuses()).toEqual([200, 200]);
  await site.pass(24 * HOUR);
  expect(await statuses()).toEqual([401, 200]);
  const { tokens } = await (await site.member(null, { admin: true })).json("/api/admin/tokens");
  expect(tokens).toContainEqual(expect.objectContaining({ owner: member.email, stopped: "lapsed" }));
  await signIn(member.email);
  expect(await statuses()).toEqual([200, 200]);
});

test("the upgrade ends the provider's long sessions, and keeps out only those who were given nothing", () => {
  const db = new Database(":memory:");
  const upgrade = MIGRATIONS.sqlite.findIndex(({ name }) => name.endsWith("sign_in_and_audit"));
  for (const { sql } of MIGRATIONS.sqlite.slice(0, upgrade)) db.exec(sql);
  db.exec(`INSERT INTO "User" ("id", "email") VALUES ('granted', 'granted'), ('password', 'password'), ('stranger', 'stranger');
    INSERT INTO "Project" ("name") VALUES ('old');
    INSERT INTO "Grant" ("id", "projectName", "userId", "level") VALUES ('g', 'old', 'granted', 'names');
    INSERT INTO "Session" ("id", "userId", "expiresAt") SELECT "id", "id", '2099-01-01' FROM "User";
    INSERT INTO "Token" ("id", "hash", "kind", "name", "userId") SELECT "id", "id", 'personal', '', "id" FROM "User";
    INSERT INTO "AuditEntry" ("actor", "via", "action", "subject", "detail")
      SELECT "id", 'page', 'user.add', "id", 'by single sign-on' FROM "User" WHERE "id" <> 'password' UNION ALL
      SELECT "id", 'page', 'session.start', NULL, 'single sign-on' FROM "User" WHERE "id" <> 'password'`);
  db.exec(MIGRATIONS.sqlite[upgrade]?.sql ?? "");

  const idsIn = (rows: string) => db.prepare(`SELECT "id" FROM ${rows} ORDER BY 1`).raw().all().flat();
  expect(idsIn(`"User" WHERE "invited"`)).toEqual(["granted", "password"]);
  expect(idsIn(`"User" WHERE "usesProvider"`)).toEqual(["granted", "stranger"]);
  expect(idsIn(`"Session"`)).toEqual(["password"]);
  expect(idsIn(`"Token" WHERE "expiresAt" IS NULL`)).toEqual(["granted", "password"]);
});
