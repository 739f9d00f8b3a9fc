import { afterAll, beforeAll, expect, test } from "vitest";
import { runPath } from "../support/client";
import { share, type LinkClient } from "../support/links";
import { inSeconds, must, Office, problemOf } from "../support/office";
import { Site } from "../support/site";
import { event, smallRun } from "../support/writer";

let site: Site;
let office: Office;
beforeAll(async () => void (office = await Office.open((site = await Site.start()))));
afterAll(() => site.close());

const record = async (project?: string) => (await office.record(smallRun({ answer: "the vault opens" }), project)).id;

test("a link lasts seven days, is stored hashed, and is listed with its last use", async () => {
  const id = await record();
  const member = await office.person("bodies");
  const visitor = await share(member, id, "bodies");
  const { token, url, expires_at } = visitor.link;
  expect(url).toBe(`${site.url}/s/${token}`);
  expect((Date.parse(expires_at) - Date.now()) / 86_400_000).toBeCloseTo(7, 1);
  expect((await member.json("/api/shares")).links).toMatchObject([{ run: id, state: "live", last_used_at: null }]);

  expect((await visitor.run(id)).answer).toBe("the vault opens");
  expect((await member.json("/api/shares")).links[0].last_used_at).not.toBeNull();
  expect(JSON.stringify(await site.sql('SELECT * FROM "ShareLink"'))).not.toContain(token);
  expect((await (await office.person("bodies")).json(`${runPath(id)}/shares`)).links).toEqual([]);
  expect((await office.json(`${runPath(id)}/shares`)).links).toMatchObject([{ creator: member.email }]);
});

test("a link's page names the step that it opens on as the link's level of today does", async () => {
  const step = "refund for quokka";
  const { id } = await office.record([event("tool_called", { span_id: step, tool: "refund" }), event("run_completed")]);
  const [engineer, analyst] = [await office.person("bodies"), await office.person("usage")];
  const hash: string = (await analyst.json(`${runPath(id)}/outline`)).steps[0].id;
  const namedBy = async ({ link }: LinkClient) => {
    const page = await (await fetch(link.url)).text();
    return ["quokka", hash].filter((each) => page.includes(each));
  };
  const whole = await share(engineer, id, "bodies", { step });
  expect(await namedBy(whole)).toEqual(["quokka"]);
  for (const level of ["names", "usage"] as const)
    expect(await namedBy(await share(engineer, id, level, { step }))).toEqual([hash]);
  await office.grant({ user: engineer.email }, "usage");
  expect(await namedBy(whole)).toEqual([hash]);

  expect(await namedBy(await share(analyst, id, "usage", { step: hash }))).toEqual([hash]);
  // The hash would confirm their guess.
  expect(await namedBy(await share(analyst, id, "usage", { step }))).toEqual([]);
});

test("a link follows its creator's level and the project's limit, down and up", async () => {
  const project = await office.add("project");
  const id = await record(project);
  const member = await office.person("bodies", { project });
  const visitor = await share(member, id, "bodies", {}, project);
  const level = async () => (await visitor.run(id, project)).level;

  await office.grant({ user: member.email }, "usage", { project });
  expect(await level()).toBe("usage");
  await office.admin("PATCH", `projects/${project}`, { link_ceiling: "names" });
  expect(await level()).toBe("names");
  expect(await problemOf(member.send("POST", `${runPath(id, project)}/shares`, { level: "usage" }))).toBe(
    "403 link_level_too_high",
  );
  await office.admin("PATCH", `projects/${project}`, { link_ceiling: null });
  expect(await problemOf(visitor.fetch(runPath(id, project)))).toBe("401 link_suspended");
  expect(await problemOf(member.send("POST", `${runPath(id, project)}/shares`, { level: "names" }))).toBe(
    "403 links_off",
  );
  await office.admin("PATCH", `projects/${project}`, { link_ceiling: "bodies" });
  expect(await level()).toBe("usage");
});

test("a link does not open a run of the same id in another project", async () => {
  const id = await record();
  const project = await office.add("project");
  await office.record(smallRun(), project, id);
  const visitor = await share(office, id, "bodies");
  expect(await (await visitor.fetch(runPath(id, project))).json()).toEqual(
    await (await office.fetch(runPath("missing"))).json(),
  );
});

test("a member who opens a link sees only what it gives", async () => {
  const id = await record();
  const { token } = (await share(office, id, "names")).link;
  expect((await office.json(`${runPath(id)}?share=${token}`)).level).toBe("names");
});

test("a link for signed-in people opens for any account, and names it in the audit log", async () => {
  const id = await record();
  const visitor = await share(office, id, "bodies", { signed_in_only: true });
  expect(await problemOf(visitor.fetch(runPath(id)))).toBe("401 link_needs_sign_in");
  const colleague = await office.person(null);
  expect((await colleague.json(`${runPath(id)}?share=${visitor.link.token}`)).answer).toBe("the vault opens");
  expect((await office.json(`${runPath(id)}/readers`)).reads).toMatchObject([
    { actor: colleague.email, via: "link", link: visitor.link.id },
  ]);
});

test("a link for named people opens for them alone, however their address was typed", async () => {
  const id = await record();
  const [named, other] = [await office.person(null), await office.person(null)];
  const visitor = await share(office, id, "bodies", { people: [named.email.toUpperCase()] });
  const address = `${runPath(id)}?share=${visitor.link.token}`;
  expect((await named.json(address)).answer).toBe("the vault opens");
  expect(await problemOf(visitor.fetch(runPath(id)))).toBe("401 link_needs_sign_in");
  expect(await problemOf(other.fetch(address))).toBe("403 link_not_for_you");
  expect(await (await other.fetch(`/s/${visitor.link.token}`)).text()).not.toMatch(
    new RegExp(`vault|${named.email}`, "i"),
  );
});

test("a dead link is 401 and says why, on its page too", async () => {
  const id = await record();
  const [revoked, expired] = [await share(office, id, "names"), await share(office, id, "names")];
  await must(office.send("DELETE", `/api/shares/${revoked.link.id}`));
  await site.sql('UPDATE "ShareLink" SET "expiresAt" = "createdAt" WHERE "id" = $1', expired.link.id);

  for (const [token, state, words] of [
    [revoked.link.token, "revoked", "was revoked"],
    [expired.link.token, "expired", "has expired"],
    ["guess", "unknown", "is not valid"],
  ]) {
    expect(await problemOf(office.fetch(`${runPath(id)}?share=${token}`))).toBe(`401 link_${state}`);
    const page = await site.anonymous.fetch(`/s/${token}`);
    expect(page.status).toBe(401);
    expect(await page.text()).toContain(`This link ${words}`);
  }
});

test("a link's page is not indexed, sends no referrer and holds nothing of the run", async () => {
  const { token } = (await share(office, await record(), "bodies")).link;
  const page = await site.anonymous.fetch(`/s/${token}`);
  expect(Object.fromEntries(page.headers)).toMatchObject({
    "referrer-policy": "no-referrer",
    "x-robots-tag": "noindex, nofollow",
  });
  const html = await page.text();
  expect(html).toContain(office.email);
  expect(html).toContain('<meta property="og:title" content="Shared run');
  expect(html).not.toMatch(/vault|small-1/);
});

test.each(["/", "/sign-in", "/api/auth/signout", "/k/nothing", "/_next/nothing", "/metrics"])(
  "%s is no link's page, and cannot be framed",
  async (path) => {
    expect((await office.fetch(path)).headers.get("content-security-policy")).toContain("frame-ancestors 'none'");
  },
);

test.each([
  [{}, /level/],
  [{ level: "names", expires_at: inSeconds(-1) }, /expires_at.*future/],
  [{ level: "names", expires_at: "01/02/2031" }, /expires_at.*ISO 8601/],
  [{ level: "names", expires_at: "2031-01-02T10:00:00" }, /with a zone/],
  [{ level: "names", expires: "2031-01-02" }, /expires/],
])("%j is refused with the cause", async (body, cause) => {
  const response = await office.send("POST", `${runPath(await record())}/shares`, body);
  expect(response.status).toBe(400);
  expect((await response.json()).detail).toMatch(cause);
});
