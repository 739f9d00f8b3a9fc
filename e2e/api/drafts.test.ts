// What LangSmith's clients sent of graphs whose last round seems to end them. A run's agent is named for its graph.
// Those that begin with "ok" finished, and the others stopped at a breakpoint with the reply "Draft".
// A graph without a thread stops at a breakpoint too, so Python's trace of "ok stateless" proves nothing.
import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { afterAll, beforeAll, expect, test } from "vitest";
import { runPath } from "../support/client";
import { share } from "../support/links";
import { LocalSite } from "../support/local-site";
import { Office } from "../support/office";

let site: LocalSite, admin: Office;
beforeAll(async () => {
  site = await LocalSite.start();
  admin = await Office.withToken(site);
});
afterAll(() => site.close());

test.each([
  ["python", 12],
  ["js", 15],
])("a conversation link has a reply only where the trace proves it final: %s", async (language, graphs) => {
  const project = await admin.add("project");
  const headers = { "content-type": "application/json", "x-api-key": (await admin.key(project)).token };
  const body = gunzipSync(readFileSync(`fixtures/breakpoints/last-rounds-${language}.json.gz`));
  await fetch(`${site.url}/langsmith/runs/batch`, { method: "POST", headers, body });
  await site.pass(60);

  const { runs } = await admin.json(`/api/runs?project=${project}`);
  expect(runs).toHaveLength(graphs);
  for (const { id, agent } of runs) {
    const link = await share(admin, id, "bodies", { view: "conversation" }, project);
    const { turns } = await link.json(`${runPath(id, project)}/conversation`);
    const said = turns.flatMap(({ text }) => text ?? []).join(" ");
    const isProven = agent.startsWith("ok") && !(language === "python" && agent === "ok stateless");
    expect.soft(said, agent).toMatch(isProven ? /^Hello (Final|Sent)$/ : /^Hello$/);
  }
});
