import { afterAll, beforeAll, expect, test } from "vitest";
import type { RunReaders } from "@/lib/access/audit/readers";
import { runPath, type Client } from "../support/client";
import { share } from "../support/links";
import { LocalSite } from "../support/local-site";
import { inSeconds, must, Office, problemOf } from "../support/office";
import { approve, ask } from "../support/requests";
import { event, smallRun } from "../support/writer";

let site: LocalSite;
let admin: Client;
beforeAll(async () => void (admin = await (site = await LocalSite.start()).member("names", { admin: true })));
afterAll(() => site.close());

const record = async (answer: string) => (await (await site.writer()).append(...smallRun({ answer }))).id;
const readersOf = (id: string): Promise<RunReaders> => admin.json(`${runPath(id)}/readers`);
const change = (method: string, path: string, body?: object) => must(admin.send(method, `/api/admin/${path}`, body));
const grant = (terms: object) => change("PUT", "grants", { project: "default", ...terms });

/** Granted through the API, so that the audit log has it. */
async function supporter() {
  const member = await site.member(null);
  await grant({ user: member.email, level: "names" });
  return member;
}

test("a search, a list and a download record the runs whose words they showed, and an opening any level", async () => {
  const [found, other] = [await record("The vault opens at nine"), await record("Hello")];
  const [reader, lower] = [await site.member("bodies"), await site.member("names")];
  const seen = async (id: string) =>
    (await readersOf(id)).reads.map(({ actor, action, level, count }) => [actor, action, level, count]).sort();

  for (const client of [reader, reader, lower]) await client.text("/api/runs?q=vault");
  await lower.text("/api/runs/download");
  expect(await seen(found)).toEqual([[reader.email, "run.search", "bodies", 2]]);
  expect(await seen(other)).toEqual([]);
  expect((await admin.json(`/api/admin/audit?run=${found}`)).entries).toMatchObject([{ action: "run.search" }]);

  for (const path of ["/api/runs", "/api/runs/download"]) await reader.text(path);
  await lower.run(other);
  expect(await seen(other)).toEqual([
    [reader.email, "run.export", "bodies", 1],
    [reader.email, "run.list", "bodies", 1],
    [lower.email, "run.open_names", "names", 1],
  ]);
});

test("the list of problems records the run whose error it quoted", async () => {
  const failed = event("run_failed", { error: "VaultError: it opens at nine" });
  const { id } = await (await site.writer()).append(event("run_created"), failed);
  const [reader, lower] = [await site.member("bodies"), await site.member("usage")];
  expect(await lower.text("/api/projects/default/problems")).not.toContain("opens at nine");
  expect(await reader.text("/api/projects/default/problems")).toContain("opens at nine");
  expect((await readersOf(id)).reads).toMatchObject([{ actor: reader.email, action: "run.list" }]);
});

test("a mistyped id is refused, and a deleted run keeps its record, with who made its links", async () => {
  const id = await record("Hello");
  expect(await problemOf(admin.fetch(`${runPath(`${id}x`)}/readers`))).toBe("404 not_found");

  const sharer = await site.member("usage");
  const link = await share(sharer, id, "usage");
  await link.run(id);
  await change("DELETE", `users/${sharer.email}`);
  const gone = { links: [], removed_links: [{ id: link.link.id, creator: sharer.email, level: "usage" }] };
  expect(await readersOf(id)).toMatchObject({ ...gone, deleted: false, reads: [{ link: link.link.id }] });

  await must(admin.send("POST", "/api/storage/delete", { by: "run", project: "default", value: id }));
  expect(await readersOf(id)).toMatchObject({ ...gone, deleted: true });
});

test("an approved request and a conversation link count on every run of their thread", async () => {
  async function turn(thread_id: string) {
    const created = event("run_created", { runglass: { thread_id } });
    return (await (await site.writer()).append(created, event("run_completed", {}, { response: "Hello" }))).id;
  }
  const [first, second, apart] = [await turn("ours"), await turn("ours"), await turn("theirs")];
  const [asker, approver] = [await supporter(), await site.member("bodies", { admin: true })];
  const levelsOf = (people: { email: string; level: string }[]) =>
    people.flatMap(({ email, level }) => (email === asker.email ? level : []));

  const asked = { level: "bodies", reason: "A complaint", thread: true };
  const request = await must(asker.send("POST", `${runPath(second)}/requests`, asked));
  await must(approver.send("POST", `/api/requests/${request.id}/approve`, { minutes: 10 }));
  const link = await share(approver, second, "bodies", { view: "conversation", thread: true });
  await link.json(`${runPath(second)}/conversation`);

  const readers = await readersOf(first);
  expect(levelsOf(readers.people)).toEqual(["bodies"]);
  expect(readers).toMatchObject({ links: [], thread_links: [{ id: link.link.id }], reads: [{ link: link.link.id }] });
  const other = await readersOf(apart);
  expect([levelsOf(other.people), other.thread_links]).toEqual([["names"], []]);

  await site.pass(601);
  const later = await readersOf(first);
  expect([levelsOf(later.people), levelsOf(later.earlier)]).toEqual([["names"], ["bodies"]]);
});

test("those who had access while the run existed are listed, however they lost it", async () => {
  const person = async () => (await site.member(null)).email;
  const [before, lowered, left, lapsed, disabled, stays] = await Promise.all(Array.from({ length: 6 }, person));
  await grant({ user: before, level: "bodies" });
  await grant({ user: before, level: null });
  await site.pass(1);
  const id = await record("Hello");

  await change("POST", "teams", { name: "Support" });
  await grant({ team: "Support", level: "usage" });
  await change("PUT", `teams/Support/members/${left}`);
  await grant({ user: lapsed, level: "names", expires_at: inSeconds(60) });
  for (const user of [lowered, disabled]) await grant({ user, level: "bodies" });
  await grant({ user: stays, level: "usage" });
  await grant({ user: lowered, level: "names" });
  await change("DELETE", `teams/Support/members/${left}`);
  await change("PATCH", `users/${disabled}`, { disabled: true });
  await site.pass(61);

  const earlier = async () => new Set((await readersOf(id)).earlier.map(({ email, level }) => `${email} ${level}`));
  expect(await earlier()).toEqual(
    new Set([`${lowered} bodies`, `${left} usage`, `${lapsed} names`, `${disabled} bodies`]),
  );
  await change("PATCH", "projects/default", { ceiling: "names" });
  expect(await earlier()).toContain(`${stays} usage`);
});

test.each<[string, (email: string, id: string) => Promise<unknown>]>([
  ["the ceiling is lowered", () => change("PATCH", "projects/default", { ceiling: "names" })],
  ["they are disabled", (email) => change("PATCH", `users/${email}`, { disabled: true })],
  ["they are removed", (email) => change("DELETE", `users/${email}`)],
  [
    "the run is deleted",
    (_, value) => must(admin.send("POST", "/api/storage/delete", { by: "run", project: "default", value })),
  ],
])("someone whose request was approved stays on the run's record when %s", async (_, cut) => {
  await change("PATCH", "projects/default", { ceiling: "bodies" });
  const [id, other, asker] = [await record("Hello"), await record("Hi"), await supporter()];
  await approve(admin, await ask(asker, id));
  await cut(asker.email, id);

  const had = expect.objectContaining({ email: asker.email, level: "bodies" });
  const { people, earlier } = await readersOf(id);
  expect(earlier).toContainEqual(had);
  expect(people).not.toContainEqual(had);
  expect((await readersOf(other)).earlier).not.toContainEqual(had);
});

test("a run's record has nobody from another project that had the same name", async () => {
  const office = await Office.withToken(site);
  const [former, both] = [await site.member(null), await site.member(null)];
  const project = await office.add("project");
  const readers = (id: string): Promise<RunReaders> => office.json(`${runPath(id, project)}/readers`);
  const named = (people: { email: string; level: string }[]) => people.map(({ email, level }) => `${email} ${level}`);
  await grant({ project, user: former.email, level: "bodies" });
  await grant({ project, user: both.email, level: "usage" });
  await office.record(smallRun({ answer: "Hello" }), project, "old");
  await former.text(runPath("old", project));
  await must(former.send("POST", `${runPath("new", project)}/shares`, { view: "conversation" }));
  await must(office.send("POST", "/api/storage/delete", { by: "project", project }));

  await office.add("project", project);
  await grant({ project, user: both.email, level: "bodies" });
  await office.record([{ ...event("run_created"), time: "2020-01-01T00:00:00Z" }], project, "new");
  expect(await readers("new")).toMatchObject({ earlier: [], removed_links: [] });

  await grant({ project, user: both.email, level: "names" });
  const { people, earlier } = await readers("old");
  expect(people).toEqual([]);
  expect(named(earlier).sort()).toEqual(
    [`${office.email} bodies`, `${former.email} bodies`, `${both.email} usage`].sort(),
  );
});
