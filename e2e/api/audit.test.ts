import { afterAll, beforeAll, expect, test } from "vitest";
import type { AuditEntry } from "@/lib/access/audit/read";
import { runPath, type Client } from "../support/client";
import { share } from "../support/links";
import { callTool } from "../support/mcp";
import { must, Office, problemOf, Session, tokenIn } from "../support/office";
import { POSTGRES_URL } from "../support/postgres";
import { PASSWORD, Site } from "../support/site";
import { until } from "../support/wait";
import { event, smallRun } from "../support/writer";

let site: Site;
let office: Office;
beforeAll(async () => void (office = await Office.open((site = await Site.start()))));
afterAll(() => site.close());

async function entries(query: string): Promise<AuditEntry[]> {
  return (await office.json(`/api/admin/audit?${query}`)).entries.reverse();
}

/** Summed, since the hour may turn between two requests. */
function counted(found: AuditEntry[]) {
  const counts: Record<string, number> = {};
  for (const { action, via, count } of found) counts[`${action} ${via}`] = (counts[`${action} ${via}`] ?? 0) + count;
  return counts;
}

test("reads are recorded by how they came, folded, and without content", async () => {
  const project = await office.add("project");
  const { id } = await office.record(smallRun({ prompt: "the vault" }), project);
  const path = runPath(id, project);
  const [reader, lower] = [await office.person("bodies", { project }), await office.person("usage", { project })];
  const [token, link] = [await reader.newToken(), await share(reader, id, "bodies", {}, project)];

  for (let time = 0; time < 5; time++) await token.text(path);
  await reader.text(`/p/${project}/runs/${id}`);
  await link.text(`${path}/replay`);
  await token.text(`${path}/export`);
  await token.text("/api/runs?q=vault");
  await Promise.all([lower.text(path), lower.text("/api/runs?q=vault"), token.text(`${path}?level=usage`)]);

  const found = await entries(`kind=reads&project=${project}`);
  expect(counted(found)).toEqual({
    "run.read api": 5,
    // The page holds the run and the first rows of its feed.
    "run.read page": 2,
    "run.read link": 1,
    "run.export api": 1,
    "run.search api": 1,
    "run.open_usage page": 1,
    "run.open_usage api": 1,
  });
  expect(found.length).toBeLessThanOrEqual(8);
  expect(await office.text("/api/admin/audit/csv")).not.toMatch(/vault|rg[a-z]_/);

  const { people, links, reads } = await office.json(`${path}/readers`);
  expect(people).toContainEqual({
    email: lower.email,
    level: "usage",
    why: "A direct grant gives usage.",
    until: null,
  });
  expect(links).toMatchObject([{ id: link.link.id, creator: reader.email }]);
  expect(reads).toContainEqual(expect.objectContaining({ actor: "anonymous", link: link.link.id, count: 1 }));
});

type Read = (client: Client, project: string) => Promise<unknown>;

test.each<[string, Read, string[]]>([
  ["a search over MCP", (client, project) => callTool(client, "search_runs", { project, q: "hi" }), ["run.search"]],
  ["an outline over MCP", (client, project) => callTool(client, "read_outline", { project, id: "a" }), ["run.read a"]],
  [
    "a step over MCP",
    (client, project) => callTool(client, "read_step", { project, id: "a", step: "a1" }),
    ["run.read a"],
  ],
  [
    "a comparison",
    (client, project) => client.text(`/api/compare?left=${project}/a&right=${project}/b`),
    ["run.read a", "run.read b"],
  ],
  ["a download", (client, project) => client.text(`/api/runs/download?project=${project}`), ["run.export"]],
  ["a list of tags", (client, project) => client.text(`/api/runs/values?project=${project}&field=tag`), ["run.list"]],
])("%s is recorded as a read at bodies, and below only where it opens a run", async (_, read, recorded) => {
  const project = await office.add("project");
  for (const id of ["a", "b"]) await office.record(smallRun(), project, id);
  const [reader, lower] = [await site.member("bodies", { project }), await site.member("usage", { project })];
  await Promise.all([read(reader, project), read(lower, project)]);

  const found = await entries(`kind=reads&project=${project}`);
  expect(new Set(found.map(({ actor, action, subject }) => `${actor} ${action} ${subject ?? ""}`.trim()))).toEqual(
    new Set([
      ...recorded.map((entry) => `${reader.email} ${entry}`),
      ...recorded
        .filter((entry) => entry.startsWith("run.read"))
        .map((entry) => `${lower.email} ${entry.replace("read", "open_usage")}`),
    ]),
  );
});

test("related runs have titles at bodies, so showing them is recorded in their own project", async () => {
  const [home, other, lower] = [await office.add("project"), await office.add("project"), await office.add("project")];
  const { id } = await office.record(smallRun(), home);
  for (const project of [other, lower]) await office.record([event("run_created", { parent_run: id })], project);
  const reader = await site.member("bodies", { project: home });
  await office.grant({ user: reader.email }, "bodies", { project: other });
  await office.grant({ user: reader.email }, "usage", { project: lower });

  expect((await reader.json(`${runPath(id, home)}/related`)).children).toHaveLength(2);
  const found = await entries(`kind=reads&person=${reader.email}`);
  expect(found.map(({ action, project }) => `${action} ${project}`).sort()).toEqual([
    `run.list ${other}`,
    `run.read ${home}`,
  ]);
});

test("changes and sign-ins are recorded, but not a password typed as an address", async () => {
  const team = await office.add("team");
  const person = new Session(site.url, "finance@example.com");
  const { people } = await office.admin("POST", "users", { addresses: person.email, team });
  await must(person.send("POST", "/api/join", { token: tokenIn(people[0].url), password: PASSWORD }));
  await office.grant({ user: person.email }, "names");
  await person.signIn();
  await site.ok(["grant", person.email.toUpperCase(), "default", "none"]);
  await person.signIn("wrong");
  await new Session(site.url, "hunter2@secret").signIn("wrong");

  expect((await entries(`person=${person.email}`)).map(({ action, actor, detail }) => [action, actor, detail])).toEqual(
    [
      ["user.invite", office.email, null],
      ["team.join", office.email, team],
      ["password.set", person.email, null],
      ["grant.set", office.email, "names"],
      ["session.start", person.email, "password"],
      ["grant.set", "command line", "none"],
      ["session.refuse", person.email, "password"],
    ],
  );
  expect(await office.text("/api/admin/audit/csv")).not.toContain("hunter2");
  expect(await entries("until=2020-01-01")).toEqual([]);
  expect(await entries(`person=${person.email}&kind=changes&since=2020-01-01`)).toHaveLength(5);
  expect(await problemOf(office.fetch("/api/admin/audit?since=yesterday"))).toBe("400 invalid_request");
});

test("the CSV has every entry once, and no formula", async () => {
  const team = await office.add("team", "=SUM(1,2)");
  for (const batch of ["a", "b"])
    await office.admin("POST", "users", {
      addresses: Array.from({ length: 300 }, (_, n) => `desk-${batch}${n}@example.org`).join(),
      team,
    });
  const response = await office.fetch("/api/admin/audit/csv?person=example.org");
  expect(response.headers.get("content-disposition")).toMatch(/^attachment/);
  const [header, ...rows] = (await response.text()).trimEnd().split("\r\n");
  expect(header).toBe("id,at,last_at,count,actor,via,action,project,subject,detail");
  expect([rows.length, new Set(rows).size]).toEqual([1200, 1200]);
  expect(rows[0]).toMatch(/,"'=SUM\(1,2\)"$/);
});

test.skipIf(POSTGRES_URL)("a read works while the log cannot be written, and is recorded later", async () => {
  const { id } = await office.record(smallRun());
  await site.sql(`CREATE TRIGGER "full" BEFORE INSERT ON "AuditEntry" BEGIN SELECT RAISE(ABORT, 'disk is full'); END`);
  expect((await office.run(id)).answer).toBe("Hello");
  await until(() => site.server?.stderr.includes("Writing the audit log failed"), "the write to fail");
  expect((await office.run(id)).answer).toBe("Hello");
  expect(await entries(`run=${id}`)).toEqual([]);

  await site.sql('DROP TRIGGER "full"');
  expect(counted(await entries(`run=${id}`))).toEqual({ "run.read page": 2 });
});
