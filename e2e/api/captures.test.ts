import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { captures, replay, type Capture, type CapturedRequest } from "../support/captures";
import { runPath } from "../support/client";
import { Site, TO_SETTLE } from "../support/site";

// The rest of a waiting run's thread is in the same capture, so none is left waiting.
const STATUSES = { success: "completed", error: "failed", unfinished: "running" };
// Its cached count is only inside an output string, where the capture's own figures do not look.
const CACHE_FOUND_IN_OUTPUT = /^proviras\/..-2\.1\.1-/;

const ALL = captures();

/** Proviras must post a parent before its children. The other two may be sent in any order. */
function reordered({ protocol, requests }: Capture) {
  return protocol === "proviras" ? requests : requests.toReversed();
}

/** LangSmith's JSON batches, taken apart into one step a request. */
function stepByStep(request: CapturedRequest) {
  if (request.path !== "/runs/batch") return [request];
  const { post = [], patch = [] } = JSON.parse(String(request.body));
  const batches = [...post.map((step) => ({ post: [step] })), ...patch.map((step) => ({ patch: [step] }))];
  return batches.map((batch) => ({ ...request, body: Buffer.from(JSON.stringify(batch)) }));
}

const DELIVERIES: Record<string, (capture: Capture) => CapturedRequest[]> = {
  recorded: ({ requests }) => requests,
  repeated: ({ requests }) => [...requests.flatMap((request) => [request, request]), ...requests],
  reordered: (capture) => reordered({ ...capture, requests: capture.requests.flatMap(stepByStep) }),
};

let site: Site;
beforeAll(async () => void (site = await Site.start()));
afterAll(() => site.close());

describe.each(Object.keys(DELIVERIES))("as %s", (project) => {
  let reader, key;

  beforeAll(async () => {
    await site.addProject(project);
    reader = await site.member("bodies", { project });
    key = (await site.ingest(project)).token;
    for (const capture of ALL) {
      // That client never registers, which only the key in the address allows.
      const base = capture.name.endsWith("unknown-agent") ? `${site.url}/k/${key}` : site.url;
      const statuses = await replay(base, key, { ...capture, requests: DELIVERIES[project](capture) });
      const expected = capture.name.endsWith("reregister") ? [200, 404] : [200, 202];
      expect(
        statuses.filter((status) => !expected.includes(status)),
        capture.name,
      ).toEqual([]);
    }
    await site.pass(TO_SETTLE);
  });

  test("there are no runs but the expected ones", async () => {
    const { runs } = await reader.json(`/api/runs?project=${project}&limit=200`);
    const expected = ALL.flatMap(({ expected }) => expected.per_run.map(({ id }) => id));
    expect(runs.map(({ id }) => id).sort()).toEqual(expected.sort());
  });

  test.each(ALL)("$name gives its runs, which verify and hide their bodies", async ({ name, expected }) => {
    let bodies = "";
    for (const want of expected.per_run) {
      const isOver = want.status !== "unfinished";
      const run = await reader.run(want.id, project);

      expect({ ...run, models: run.models.toSorted(), tools: run.tools.toSorted() }).toMatchObject({
        status: STATUSES[want.status],
        evidence: isOver ? "sealed" : "open",
        steps: want.steps,
        models: want.models,
        tools: want.tool_names,
        input_tokens: want.input_tokens,
        output_tokens: want.output_tokens,
        cache_read_tokens: CACHE_FOUND_IN_OUTPUT.test(name) ? (want.steps > 10 ? 64 : 0) : want.cache_read_tokens,
        cost_usd: want.input_tokens === null ? null : expect.any(Number),
        answer: want.final_answer,
        error: want.status === "error" ? expect.stringContaining(want.error_contains ?? "") : null,
        ...(want.task && { title: want.task }),
      });

      for (const level of ["names", "usage"]) {
        expect(await reader.text(`${runPath(want.id, project)}?level=${level}`)).not.toContain("CANARY");
        if (isOver)
          expect(await reader.text(`${runPath(want.id, project)}/replay?level=${level}`)).not.toContain("CANARY");
      }
      if (isOver) bodies += await reader.text(`${runPath(want.id, project)}/replay?level=bodies`);
    }

    if (bodies !== "") expect(expected.canaries.filter((canary) => !bodies.includes(canary))).toEqual([]);
    expect(bodies).not.toMatch(/rg[ia]_[\da-f]{48}/);
  });
});
