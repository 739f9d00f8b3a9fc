// Which blank values make the flag `empty_answer`.
import { afterAll, beforeAll, expect, test } from "vitest";
import { LocalSite } from "../support/local-site";
import { Office } from "../support/office";
import { exportSpans, newTraceId, span } from "../support/spans";

let site: LocalSite, admin: Office;
beforeAll(async () => {
  site = await LocalSite.start();
  admin = await Office.withToken(site);
});
afterAll(() => site.close());

const step = (kind: string, input: unknown, output: unknown) => ({
  "openinference.span.kind": kind,
  "input.value": JSON.stringify(input),
  "output.value": JSON.stringify(output),
});

test.each([
  ["an unused key beside a result", { text: "", summary: "Rain" }, "Rain", []],
  ["an unused key beside data", { response: "", label: { spam: false } }, "ham", []],
  ["a message with its words under `text`", { role: "assistant", text: "Rain" }, "Rain", []],
  ["a blank key and nothing new", { topic: "Oslo", text: "", sources: [] }, "Rain", ["empty_answer"]],
  ["a blank key beside a counter and a switch", { response: "", tries: 2, done: true }, "Rain", ["empty_answer"]],
  ["a blank key after a silent model", { text: "", sources: ["handbook"] }, "", ["empty_answer"]],
  ["a blank key that is named as the answer", { answer: "", sources: ["handbook"] }, "Rain", ["empty_answer"]],
])("a run that returns %s", async (_, output, said, flags) => {
  const [project, id] = [await admin.add("project"), newTraceId()];
  await exportSpans(
    await site.ingest(project),
    span(id, 2, { parent: 1, attributes: step("LLM", "Weather?", { role: "assistant", content: said }) }),
    span(id, 1, { end: 2, attributes: step("CHAIN", { topic: "Oslo" }, output) }),
  );
  await site.pass(60);
  expect((await admin.json(`/api/runs?project=${project}`)).runs).toMatchObject([{ status: "completed", flags }]);
});
