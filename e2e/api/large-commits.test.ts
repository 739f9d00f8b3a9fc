// A large commit is drafted before its transaction begins, and may still have to read the stored log inside it.
import { afterAll, beforeAll, expect, test } from "vitest";
import { LocalSite } from "../support/local-site";
import { chat, exportSpans, newTraceId, span } from "../support/spans";

let site: LocalSite;
beforeAll(async () => {
  site = await LocalSite.start();
});
afterAll(() => site.close());

test("a large request that fails a stored run is acknowledged, and the run joins its problem", async () => {
  const [sender, reader, id] = [await site.ingest(), await site.member("bodies"), newTraceId()];
  const calls = (from: number, length: number) =>
    Array.from({ length }, (_, index) => span(id, from + index, { parent: 1, attributes: chat("gpt-4o", 10, 1) }));
  await exportSpans(sender, ...calls(2, 10));
  const root = span(id, 1, { name: "plan", end: 5, status: { code: 2, message: "No route" } });
  await exportSpans(sender, ...calls(12, 299), root);

  expect(await reader.run(id)).toMatchObject({ status: "failed", steps: 310 });
  expect((await reader.json("/api/projects/default/problems")).problems).toMatchObject([{ runs: 1, step: "plan" }]);
});
