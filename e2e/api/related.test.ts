import { afterAll, beforeAll, expect, test } from "vitest";
import { runPath } from "../support/client";
import { share } from "../support/links";
import { LocalSite } from "../support/local-site";
import { exportSpans, newTraceId, span } from "../support/spans";

let site: LocalSite;
beforeAll(async () => {
  site = await LocalSite.start();
  await site.addProject("other");
});
afterAll(() => site.close());

async function record(project, start, attributes) {
  const id = newTraceId();
  await exportSpans(await site.ingest(project), span(id, 1, { start, end: start + 1, attributes }));
  return id;
}

test("a thread's runs are listed in order, within their project and at the viewer's level", async () => {
  const attributes = { "session.id": "thread-CANARY", "gen_ai.request.model": "gpt-4o", "gen_ai.prompt": "CANARY" };
  const later = await record("default", 20, attributes);
  const earlier = await record("default", 10, attributes);
  await record("other", 15, attributes);
  await record("default", 15, { "session.id": "another" });

  const [everything, names] = await Promise.all([site.member("bodies"), site.member("names")]);
  await site.ok(["grant", names.email, "other", "bodies"]);
  expect(await everything.text(`${runPath(later)}/related`)).toContain("CANARY");
  expect(await everything.text(`${runPath(later)}/related?level=usage`)).not.toContain("CANARY");
  const related = await names.json(`${runPath(later)}/related`);
  expect(related).toMatchObject({ thread: [{ id: earlier }, { id: later }], parent: null, children: [] });
  expect(JSON.stringify(related)).not.toContain("CANARY");
});

test("parents and children link to each other only where the viewer may see both", async () => {
  const parent = await record("other", 0, {});
  const child = await record("default", 1, { parent_run: parent });
  const member = await site.member("bodies");
  expect((await member.json(`${runPath(child)}/related`)).parent).toBeNull();
  expect((await member.fetch(`${runPath(parent, "other")}/related`)).status).toBe(404);

  await site.ok(["grant", member.email, "other", "names"]);
  expect((await member.json(`${runPath(child)}/related`)).parent).toMatchObject({ id: parent, level: "names" });
  expect((await member.json(`${runPath(parent, "other")}/related`)).children).toMatchObject([{ id: child }]);
});

test("a share link gives no related run, though its creator can see them", async () => {
  const parent = await record("default", 0, { "session.id": "shared" });
  const id = await record("default", 1, { "session.id": "shared", parent_run: parent });
  const child = await record("default", 2, { parent_run: id });
  const member = await site.member("bodies");
  expect(await member.json(`${runPath(id)}/related`)).toMatchObject({
    parent: { id: parent },
    children: [{ id: child }],
  });

  const link = await share(member, id, "bodies");
  expect((await link.run(id)).id).toBe(id);
  expect((await link.fetch(`${runPath(id)}/related`)).status).toBe(404);
  expect((await link.fetch("/api/projects/default/connection")).status).toBe(404);
});
