import { afterAll, beforeAll, expect, test } from "vitest";
import { runPath } from "../support/client";
import { LocalSite } from "../support/local-site";
import { TO_SETTLE, TO_STALL, type Member } from "../support/site";
import { until } from "../support/wait";
import { event, smallRun } from "../support/writer";

let site: LocalSite;
let engineer: Member;

beforeAll(async () => {
  site = await LocalSite.start();
  engineer = await site.member("bodies");
});
afterAll(() => site.close());

test("a step that comes after the ending opens a second part, which settles and corrects the totals", async () => {
  const writer = await (await site.writer()).append(...smallRun());
  const staying = await engineer.stream(`${runPath(writer.id)}/feed?level=usage&stay=1`);
  await until(() => staying.items.at(-1)?.type === "done");

  await writer.append(event("model_called", { span_id: "late", model: "small-2", input_tokens: 1, output_tokens: 1 }));
  expect(await engineer.run(writer.id)).toMatchObject({ status: "completed", parts: 2, steps: 2, input_tokens: 10 });
  await site.pass(TO_SETTLE);
  expect((await engineer.run(writer.id)).evidence).toBe("sealed");

  const replay = await engineer.items(`${runPath(writer.id)}/replay?level=usage`);
  expect(replay.filter(({ type }) => type === "done")).toEqual([
    { type: "done", n: 5, status: "completed", run_id: writer.id },
    { type: "done", n: 9, status: "completed", run_id: `${writer.id}~2` },
  ]);
  await until(() => staying.items.length === 9, "the second part");
  await staying.close();
  expect(staying.items).toEqual(replay);
  expect(await engineer.items(`${runPath(writer.id)}/replay?level=usage&after=5`)).toEqual(replay.slice(5));
  expect(await engineer.json(`${runPath(writer.id)}/events/1?part=2`)).toMatchObject({
    seq: 1,
    data: { span_id: "late" },
  });
  expect((await engineer.fetch(`${runPath(writer.id)}/events/4`)).status).toBe(404);
});

test("a silent run stalls, and new data revives it", async () => {
  const writer = await (await site.writer()).append(event("run_created"));
  await site.pass(TO_STALL);
  expect(await engineer.run(writer.id)).toMatchObject({ status: "stalled", evidence: "open", ended_at: null });

  await writer.append();
  expect((await engineer.run(writer.id)).status).toBe("running");
  await site.pass(TO_STALL);
  expect((await engineer.run(writer.id)).status).toBe("stalled");
  await writer.append(event("run_completed"));
  expect(await engineer.run(writer.id)).toMatchObject({ status: "completed", parts: 1 });
});

test("after a day of silence a run is sealed as failed", async () => {
  const { id } = await (await site.writer()).append(event("run_created"));
  await site.pass(25 * 3600);
  expect(await engineer.run(id)).toMatchObject({
    evidence: "sealed",
    status: "failed",
    answer: null,
    error: expect.stringContaining("Abandoned"),
  });
  expect((await engineer.items(`${runPath(id)}/replay`)).at(-1)).toMatchObject({ type: "done", status: "failed" });
});

test("a run waits until a later run of its thread begins", async () => {
  const begin = (thread_id: string) => event("run_created", { runglass: { thread_id } });
  const paused = await (
    await site.writer()
  ).append(begin("approval"), event("run_completed", { runglass: { waiting: true } }, { question: "Send it?" }));
  const markdown = () => engineer.text(`${runPath(paused.id)}/markdown`);
  // A clock that has been moved ticks every 20 ms, and these runs must not begin together.
  await site.pass(1);
  await (await site.writer()).append(begin("another thread"));
  expect((await engineer.run(paused.id)).status).toBe("waiting");
  expect(await markdown()).toContain("## It waits for a decision");

  await (await site.writer()).append(begin("approval"));
  expect((await engineer.run(paused.id)).status).toBe("completed");
  expect(await markdown()).toContain("## It paused to ask");
});

test("a cancelled run says so at every level, and its error only at bodies", async () => {
  const { id } = await (await site.writer()).append(event("run_failed", { error: "CancelledError: by CANARY" }));
  expect(await engineer.run(id)).toMatchObject({ status: "cancelled", error: "CancelledError: by CANARY" });
  const atNames = await engineer.json(`${runPath(id)}?level=names`);
  expect(atNames.status).toBe("cancelled");
  expect(JSON.stringify(atNames)).not.toContain("CANARY");
});
