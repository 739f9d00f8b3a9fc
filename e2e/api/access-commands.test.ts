import { afterAll, beforeAll, expect, test } from "vitest";
import { PASSWORD, Site } from "../support/site";

const USER = "finance@example.com";

let site: Site;
beforeAll(async () => {
  site = await Site.create();
  await site.ok(["user", "add", "Finance@Example.com", "--admin", "--password-stdin"], { stdin: `${PASSWORD}\r\n` });
});
afterAll(() => site.close());

test.each([
  ["user add legal --password-stdin", 1, /must be an email address/],
  [`user add ${USER} --password-stdin`, 1, /exists already/],
  ["user add legal@example.com", 2, /--password-stdin/],
  [`user demote ${USER}`, 1, /last admin/],
  [`user remove ${USER}`, 1, /last admin/],
  ["user invite legal@example,com", 1, /line 1 is not a whole email address/],
  ["user invite legal@example.com --team nowhere", 1, /no team nowhere/],
  ["project add ../up", 1, /letters, digits/],
  ["project add default", 1, /exists already/],
  ["project set default", 2, /at least one option/],
  ["project set default --ceiling all", 2, /names, usage, bodies/],
  ["project set default --policy missing.yaml", 1, /Cannot read the policy file/],
  ["project set default --retain-days soon", 2, /whole number of days/],
  ["grant legal@example.com default names", 1, /No user has the address/],
  [`grant ${USER} nowhere names`, 1, /no project nowhere/],
  [`grant ${USER} default everything`, 2, /names, usage, bodies, none/],
  [`grant ${USER} default names --until 01/02/2031`, 2, /ISO 8601/],
  [`token create --user ${USER} --until 2020-01-01`, 2, /in the future/],
  ["token create", 2, /either --user/],
  [`token create --user ${USER} --ingest default`, 2, /cannot be used with/],
  ["token revoke nothing", 1, /no such token/],
  ["share revoke nothing", 1, /no such link/],
])("runglass %s exits with %i and names the cause", async (line, code, cause) => {
  const result = await site.run(line.split(" "), { stdin: PASSWORD });
  expect(result).toEqual({ code, stdout: "", stderr: expect.stringMatching(cause) });
  expect(result.stderr).not.toMatch(/\n\s+at /);
});

test("a short password is refused without being repeated", async () => {
  const { code, stderr } = await site.run(["user", "add", "legal@example.com", "--password-stdin"], {
    stdin: "tiny\n",
  });
  expect([code, stderr]).toEqual([1, expect.stringContaining("at least 8 characters")]);
  expect(stderr).not.toContain("tiny");
});

test.each([
  ["a second line", `${PASSWORD}\n   \n`],
  ["colour codes", `\x1b[32m${PASSWORD}\x1b[0m\n`],
  ["the zeros of UTF-16", Buffer.from(PASSWORD, "utf16le").toString()],
])("a password with %s is refused, since nobody could type it", async (_, stdin) => {
  const { code, stderr } = await site.run(["user", "add", "legal@example.com", "--password-stdin"], { stdin });
  expect([code, stderr]).toEqual([1, expect.stringContaining("one line of UTF-8 text")]);
});

test("a space after a password, as cmd's echo leaves, is pointed out", async () => {
  const added = await site.run(["user", "add", "desk@example.com", "--password-stdin"], { stdin: `${PASSWORD} \r\n` });
  expect(added).toMatchObject({ code: 0, stderr: expect.stringContaining("ends with a space") });
});

test("taking a grant away says when a team still gives a level", async () => {
  await site.ok(["team", "add", "Back office"]);
  await site.ok(["team", "grant", "back office", "default", "bodies"]);
  await site.ok(["project", "set", "default", "--ceiling", "usage"]);
  expect(await site.ok(["user", "invite", "--team", "Back office"], { stdin: `${USER}\nsupport@example.com` })).toMatch(
    /finance@example.com\thas an account\nsupport@example.com\thttp\S+\/join\?token=/,
  );
  expect((await site.run(["grant", USER, "default", "none"])).stderr).toBe(
    `${USER} has usage in default. The team Back office gives bodies, but the project's ceiling lowers it to usage.\n`,
  );
  expect(await site.ok(["team", "list"])).toBe(
    `team\tgrants\tmembers\nBack office\tdefault:bodies\t${USER},support@example.com`,
  );
  await site.ok(["user", "remove", "Support@example.com"]);
  expect(await site.sql('SELECT "userId" FROM "TeamMember"')).toHaveLength(1);
});

test.each([
  [{ RUNGLASS_PASSWORDS: "off" }, /nobody could sign in/],
  [{ RUNGLASS_OIDC_ISSUER: "http://127.0.0.1:1" }, /RUNGLASS_OIDC_CLIENT_ID must be set/],
  [{ RUNGLASS_OIDC_DOMAINS: "*.example.com" }, /must be email domains/],
])("the server does not start with %j", async (env, cause) => {
  expect(await site.run(["serve"], { env })).toMatchObject({ code: 1, stderr: expect.stringMatching(cause) });
});
