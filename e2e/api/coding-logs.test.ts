import { randomUUID } from "node:crypto";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { textOf } from "@/lib/outline/conversation/message";
import { conversationOf } from "@/lib/outline/conversation/read";
import { bodyOf } from "@/lib/outline/tree/body";
import { runPath } from "../support/client";
import { folderOf } from "../support/files";
import { load, newProjectOn } from "../support/load-files";
import { LocalSite } from "../support/local-site";

let site: LocalSite;
beforeAll(async () => void (site = await LocalSite.start()));
afterAll(() => site.close());

const timeAt = (second: number) => new Date(Date.UTC(2026, 2, 1, 10, 0, second)).toISOString();
const justNow = (line: object, ms = 0) => ({ ...line, timestamp: new Date(Date.now() + ms).toISOString() });
const jsonLines = (records: object[]) => records.map((record) => `${JSON.stringify(record)}\n`).join("");

/** Imports each set of logs in turn into a new project. */
async function imported(...imports: Record<string, string>[]) {
  const { project, member } = await newProjectOn(site);
  const add = async (logs: Record<string, string>) =>
    (await load(folderOf(Object.entries(logs).map(([id, log]) => [`${id}.jsonl`, log])), project)).problems;
  for (const logs of imports) expect(await add(logs)).toEqual([]);
  return {
    add,
    runs: async (query = "") => (await member.json(`/api/runs${query}`)).runs,
    run: (id: string) => member.run(id, project),
    of: (id: string, route: string) => member.json(`${runPath(id, project)}/${route}`),
    overview: () => member.json(`/api/projects/${project}/overview?since=2026-03-01&until=2026-03-02`),
    problems: async () => (await member.json(`/api/projects/${project}/problems`)).problems,
  };
}

describe("a log of Claude Code", () => {
  const [ID, FORK] = [randomUUID(), randomUUID()];
  const line = (second: number, type: string, more: object) => ({
    type,
    uuid: `line-${second}`,
    parentUuid: null,
    timestamp: timeAt(second),
    ...more,
  });
  const asked = (second: number, content: unknown, more = {}) =>
    line(second, "user", { message: { content }, ...more });
  const replied = (second: number, content: unknown, stop_reason = "end_turn") =>
    line(second, "assistant", {
      message: {
        id: `reply-${second}`,
        model: "small-1",
        stop_reason,
        content,
        usage: { input_tokens: 100, output_tokens: 5 },
      },
    });
  const logOf = (sessionId: string, lines: object[]) => jsonLines(lines.map((each) => ({ ...each, sessionId })));

  const FIRST = [asked(0, "Build it"), replied(1, "Built.")];
  const COMPACTED = [line(2, "system", { subtype: "compact_boundary" }), asked(3, "Test it"), replied(4, "Tested.")];
  const OWN = [asked(5, "Ship it"), replied(6, "Shipped.")];
  const original = logOf(ID, [...FIRST, ...COMPACTED]);
  const forked = COMPACTED.map((each) => (each.type === "assistant" ? { ...each, requestSessionId: ID } : each));
  const branched = [...FIRST, ...COMPACTED].map((each) => ({ ...each, forkedFrom: { sessionId: ID } }));

  test("shows a reply and its tokens while the tool that it called still runs, and counts them once", async () => {
    const call = (second: number, output_tokens: number) =>
      line(second, "assistant", {
        timestamp: new Date().toISOString(),
        message: {
          id: "one",
          model: "small-1",
          content: [{ type: "tool_use", id: `call-${second}`, name: "Bash", input: { command: "make" } }],
          usage: { input_tokens: 10, output_tokens },
        },
      });
    const lines = [asked(0, "Build it"), call(1, 5), call(2, 9)];
    const { run, add } = await imported({ [ID]: logOf(ID, lines.slice(0, 2)) });
    expect(await run(ID)).toMatchObject({ input_tokens: 10, output_tokens: 5 });
    expect(await add({ [ID]: logOf(ID, lines) })).toEqual([]);
    expect(await run(ID)).toMatchObject({ input_tokens: 10, output_tokens: 9 });
  });

  test("that was left before its last turn said anything is cancelled, and each answer stays with its own question", async () => {
    const { run, of } = await imported({ [ID]: logOf(ID, [...FIRST, asked(2, "Now ship it")]) });
    expect(await run(ID)).toMatchObject({ status: "cancelled", flags: [], problem: null });
    expect((await of(ID, "exchanges")).exchanges.map(({ answer }) => answer)).toEqual(["Built.", null]);
  });

  test.each([
    ["forked after a compaction", forked],
    ["branched", branched],
  ])("that was %s counts only its own calls, with or without the original", async (_, copied) => {
    const fork = logOf(FORK, [...copied, ...OWN]);
    const together = await imported({ [FORK]: fork, [ID]: original });
    expect(await together.run(FORK)).toMatchObject({ title: "Ship it", input_tokens: 100 });
    expect(await together.run(ID)).toMatchObject({ title: "Build it", input_tokens: 200 });
    expect((await together.of(FORK, "related")).parent.id).toBe(ID);

    const alone = await imported({ [FORK]: fork });
    expect(await alone.run(FORK)).toMatchObject({ input_tokens: 100 });
    expect((await alone.of(FORK, "exchanges")).exchanges.map(({ answer }) => answer)).toContain("Tested.");
  });

  test("that is a fork of a fork is linked to the one that it was made from, and shows the turns of neither", async () => {
    const LAST = randomUUID();
    const copies = [
      ...forked,
      ...OWN.map((each) => (each.type === "user" ? each : { ...each, requestSessionId: FORK })),
    ];
    const { run, of } = await imported({
      [ID]: original,
      [FORK]: logOf(FORK, [...forked, ...OWN]),
      [LAST]: logOf(LAST, [...copies, asked(7, "Sell it"), replied(8, "Sold.")]),
    });
    expect((await of(LAST, "related")).parent.id).toBe(FORK);
    expect(await run(LAST)).toMatchObject({ title: "Sell it", steps: 2, input_tokens: 100 });
  });

  test("that is one of two forks without their original takes nothing from the other", async () => {
    const ids = [FORK, randomUUID()];
    const logs = ids.map((id, at) => [
      id,
      logOf(id, [...forked, asked(5 + 2 * at, "Ship it"), replied(6 + 2 * at, "Done.")]),
    ]);
    const { run } = await imported(Object.fromEntries(logs));
    for (const id of ids) expect(await run(id)).toMatchObject({ title: "Test it", input_tokens: 100 });
  });

  test("that is a branch of a branch shows only its own turns", async () => {
    const LAST = randomUUID();
    const copies = [...branched, ...OWN].map((each) => ({ ...each, forkedFrom: { sessionId: FORK } }));
    const { run } = await imported({
      [FORK]: logOf(FORK, [...branched, ...OWN]),
      [LAST]: logOf(LAST, [...copies, asked(7, "Sell it"), replied(8, "Sold.")]),
    });
    expect(await run(LAST)).toMatchObject({ title: "Sell it", steps: 2, input_tokens: 100 });
  });

  test("that was compacted has a call with no tokens for that, so its cost is a lower bound", async () => {
    const reply = line(1, "assistant", { message: { ...replied(1, "Built.").message, model: "claude-opus-4-6" } });
    const lines = [asked(0, "Build it"), reply];
    const boundary = line(9, "system", { subtype: "compact_boundary", compactMetadata: { durationMs: 2000 } });
    const summary = asked(10, "So far, a build.", { isCompactSummary: true });
    const { run, of, add } = await imported({ [ID]: logOf(ID, lines) });
    const { cost_usd, cost_is_partial } = await run(ID);
    expect(cost_is_partial).toBe(false);

    const request = { ...asked(7, "Sum it up"), isSidechain: true, agentId: "model-calls" };
    expect(await add({ [ID]: logOf(ID, [...lines, boundary, summary]), calls: logOf(ID, [request]) })).toEqual([]);
    expect(await run(ID)).toMatchObject({ cost_usd, cost_is_partial: true, answer: "Built." });
    expect((await of(ID, "outline")).steps.slice(2)).toMatchObject([
      { kind: "model", duration_ms: 2000 },
      { name: "History compacted" },
    ]);
  });

  const PRICED = [
    asked(0, "Build it"),
    line(1, "assistant", { message: { ...replied(1, "Built.").message, model: "claude-opus-4-6" } }),
  ];
  const TITLE = { type: "ai-title", aiTitle: "A build" };
  const total = (inputTokens: number, second = -1) => ({
    type: "cost-state",
    startTime: Date.parse(timeAt(second)),
    modelUsage: { "claude-opus-4-6": { inputTokens } },
  });

  test.each([
    ["a title that a model wrote", [TITLE, TITLE, total(150)], true],
    ["a title and no total", [TITLE], true],
    ["a total above its calls", [total(150)], true],
    ["two totals that are above its calls together", [total(100), total(50, 5)], true],
    ["a total that its calls make up", [total(100), total(100)], false],
    ["a title that the user typed", [{ type: "custom-title", customTitle: "A build" }], false],
  ])("with %s has a cost that is a lower bound or not", async (_, lines, isPartial) => {
    const logs = { [ID]: logOf(ID, [...PRICED, ...lines]) };
    const { run } = await imported(logs, logs);
    const same = { status: "completed", answer: "Built.", input_tokens: 100, flags: [] };
    expect(await run(ID)).toMatchObject({ ...same, cost_is_partial: isPartial, steps: isPartial ? 3 : 2 });
    expect(Date.parse((await run(ID)).ended_at)).toBe(Date.parse(timeAt(1)));
  });

  test.each([
    ["resumed", [...OWN, total(250)]],
    ["resumed and killed", OWN],
    ["resumed and given a title", [...OWN, TITLE]],
    ["resumed and compacted", [...COMPACTED, total(400)]],
  ])("that left calls out and was %s is the same at once as line by line", async (_, later) => {
    const lines = [...PRICED, total(150), ...later];
    const growing = lines.map((_, at) => ({ [ID]: logOf(ID, lines.slice(0, at + 1)) }));
    const [atOnce, byLine] = [await imported(...growing.slice(-1)), await imported(...growing)];
    const { steps } = await atOnce.of(ID, "outline");
    expect(steps).toContainEqual(expect.objectContaining({ name: "Calls that the log leaves out" }));
    expect((await byLine.of(ID, "outline")).steps).toEqual(steps);
  });

  test("has no call that is left out where its total has a sub-agent's calls, or its original's", async () => {
    const { run } = await imported({
      [ID]: logOf(ID, [...FIRST, TITLE, ...COMPACTED]),
      [FORK]: logOf(FORK, [...forked, TITLE, ...OWN, total(300)]),
    });
    expect((await run(FORK)).steps).toBe(2);
    const aside = OWN.map((each) => ({ ...each, isSidechain: true, agentId: "helper" }));
    const withHelper = await imported({ [ID]: logOf(ID, [...FIRST, total(200)]), helper: logOf(ID, aside) });
    expect((await withHelper.run(ID)).steps).toBe(4);
  });

  test("that was renamed is imported without a word about the file of its title", async () => {
    const title = JSON.stringify({ customTitle: "A build" });
    const folder = folderOf([
      [`${ID}.jsonl`, original],
      [`${ID}/custom-title.json`, title],
    ]);
    expect((await load(folder, (await newProjectOn(site)).project)).problems).toEqual([]);
  });

  test("leaves out no call where its total is logged before the reply that its exit cut off", async () => {
    const now = { timestamp: new Date().toISOString() };
    const cut = line(3, "assistant", { ...now, message: { ...replied(3, "First I").message, stop_reason: null } });
    const lines = [...FIRST, asked(2, "Test it", now), total(200), cut, asked(4, "[Request interrupted by user]", now)];
    const { of } = await imported(...lines.map((_, at) => ({ [ID]: logOf(ID, lines.slice(0, at + 1)) })));
    expect((await of(ID, "outline")).steps.filter(({ kind }) => kind === "model")).toHaveLength(2);
  });

  const used = (name: string) => replied(3, [{ type: "tool_use", id: "a", name, input: {} }], "tool_use");
  const RESULT = asked(4, [{ type: "tool_result", tool_use_id: "a", content: "Done" }]);

  test.each([
    ["a reply", FIRST, [replied(3, "First I", null)], "cancelled", "cancelled"],
    ["thinking", FIRST, [replied(3, [{ type: "thinking", thinking: "Hm" }], null)], "cancelled", "cancelled"],
    ["a tool", FIRST, [used("Bash")], "cancelled", "completed"],
    ["the wait for a reply", FIRST, [used("Bash"), RESULT], "cancelled", "completed"],
    ["a typed result", FIRST, [used("StructuredOutput"), RESULT], "completed", "completed"],
    ["an empty reply", FIRST, [replied(3, [])], "completed", "completed"],
    [
      "a reply of a version that logs no reasons",
      [asked(0, "Build it"), replied(1, "Built.", null)],
      [replied(3, "Tested.", null)],
      "completed",
      "completed",
    ],
  ])("that stops at %s says so, until it goes on", async (_, first, last, status, ofCall) => {
    const lines = [...first, asked(2, "Test it"), ...last];
    const { run, of, add } = await imported({ [ID]: logOf(ID, lines) });
    expect(await run(ID)).toMatchObject({ status, problem: null });
    expect((await of(ID, "outline")).steps.findLast(({ kind }) => kind === "model").status).toBe(ofCall);

    const whole = { [ID]: logOf(ID, [...lines, replied(6, "Shipped.")]) };
    await add(whole);
    expect(await run(ID)).toMatchObject({ status: "completed", answer: "Shipped.", error: null });
    expect((await of(ID, "outline")).steps).toEqual((await (await imported(whole)).of(ID, "outline")).steps);
  });

  // What Claude Code 2.1.358 adds to a log when it resumes it.
  const unanswered = line(51, "assistant", { message: { model: "<synthetic>", content: "No response requested." } });
  const notRun = (second: number, content: string) =>
    asked(second, [{ type: "tool_result", tool_use_id: "a", is_error: true, content }]);
  const lost = notRun(50, "[Tool call interrupted: the session ended before it had a result.]");

  test.each([
    ["before any reply", [unanswered], "cancelled", null],
    ["in a reply", [replied(3, "First I", null)], "cancelled", 1000],
    ["in a tool", [used("Bash"), lost, unanswered], "cancelled", 1000],
    ["in a tool that it never answers", [used("Bash")], "cancelled", 1000],
    ["after a tool", [used("Bash"), RESULT, unanswered], "cancelled", 2000],
    ["after its last words", [replied(3, "Tested."), unanswered], "completed", 1000],
  ])(
    "that was killed %s and resumed keeps how that turn came out, and how long it took",
    async (_, last, status, duration_ms) => {
      const lines = [...FIRST, asked(2, "Test it"), ...last, asked(52, "Ship it"), replied(53, "Shipped.")];
      const { run, of } = await imported({ [ID]: logOf(ID, lines) });
      expect(await run(ID)).toMatchObject({ status: "completed", answer: "Shipped.", flags: [] });
      expect((await of(ID, "outline")).steps.filter(({ kind }) => kind === "agent")).toMatchObject([
        { status: "completed" },
        { status, duration_ms },
        { status: "completed" },
      ]);
    },
  );

  test.each([
    ["was killed in", lost, null],
    ["skipped", notRun(4, "[Tool call skipped: the turn was ended first.]"), 1000],
  ])("has a tool that it %s as cancelled", async (_, result, ms) => {
    const lines = [asked(2, "Test it"), used("Bash"), result, replied(53, "Tested.")];
    const { of, overview } = await imported({ [ID]: logOf(ID, lines) });
    const tools = (await of(ID, "outline")).steps.filter(({ kind }) => kind === "tool");
    expect(tools).toMatchObject([{ status: "cancelled", duration_ms: ms }]);
    expect((await overview()).tool[0].call_p50_ms === null).toBe(ms === null);
  });

  test.each([
    ["Bash", "cancelled"],
    ["StructuredOutput", "completed"],
  ])("that exits after %s is %s without a wait, and runs again when it goes on", async (tool, status) => {
    const lines = [asked(2, "Test it"), used(tool), RESULT].map((each) => justNow(each, -3000));
    const { run, add } = await imported({ [ID]: logOf(ID, lines) });
    expect((await run(ID)).status).toBe("running");

    const exited = [...lines, { type: "cost-state" }];
    await add({ [ID]: logOf(ID, exited) });
    expect((await run(ID)).status).toBe(status);
    await add({ [ID]: logOf(ID, [...exited, justNow(asked(6, "Ship it"))]) });
    expect((await run(ID)).status).toBe("running");
  });

  test("that reached its limit of turns has failed", async () => {
    const limit = line(5, "attachment", { attachment: { type: "max_turns_reached", maxTurns: 1 } });
    const { run } = await imported({ [ID]: logOf(ID, [asked(2, "Test it"), used("Bash"), RESULT, limit]) });
    expect(await run(ID)).toMatchObject({ status: "failed", error_class: "max_turns_reached" });
  });

  const hookStop = line(5, "attachment", { attachment: { type: "hook_stopped_continuation" } });

  test.each([
    ["its prompt", [line(3, "system", { promptSubmitEnding: { promptKept: true } })], "cancelled"],
    ["a tool", [used("Bash"), RESULT, hookStop], "cancelled"],
    ["its last words", [replied(3, "Tested."), hookStop], "completed"],
  ])("whose turn a hook stopped after %s has ended at once, and stays so when it goes on", async (_, last, status) => {
    const timestamp = new Date().toISOString();
    const logWith = (...more: object[]) => ({
      [ID]: logOf(
        ID,
        [asked(2, "Test it"), ...last, ...more].map((each) => ({ ...each, timestamp })),
      ),
    });
    const { run, of, add } = await imported(logWith());
    expect((await run(ID)).status).toBe(status);
    await add(logWith(asked(52, "Ship it"), replied(53, "Shipped.")));
    const turns = (await of(ID, "outline")).steps.filter(({ kind }) => kind === "agent");
    expect(turns.map((turn) => turn.status).sort()).toEqual([status, "completed"]);
  });

  const noticeAt = (second: number, summary: string) =>
    asked(second, `<task-notification><task-id>helper</task-id><summary>${summary}</summary></task-notification>`);
  const toolUseResult = { status: "completed", agentId: "helper", turnLimit: { turns: 1 } };

  test.each([
    ["result", asked(6, [{ type: "tool_result", tool_use_id: "start", content: "" }], { toolUseResult })],
    ["notice", noticeAt(6, 'Agent "Look" stopped at its 1-turn limit')],
  ])("has a sub-agent as failed whose %s says that it ran out of turns, but not its next task", async (_, limit) => {
    const own = [asked(2, "Look"), used("Read"), RESULT, asked(7, "Go on", { isMeta: true }), replied(8, "Found it.")];
    const { of } = await imported({
      [ID]: logOf(ID, [asked(0, "Build it"), limit, noticeAt(9, 'Agent "Look" finished'), replied(10, "Built.")]),
      "agent-helper": logOf(
        ID,
        own.map((each) => ({ ...each, isSidechain: true, agentId: "helper" })),
      ),
    });
    const tasks = (await of(ID, "outline")).steps.filter(({ name }) => name === "subagent");
    expect(tasks.map(({ status }) => status)).toEqual(["failed", "completed"]);
  });

  test("shows the whole of a reply that it had stopped in", async () => {
    const begun = replied(3, "First I", null);
    const rest = line(4, "assistant", { message: { ...replied(3, "test it.").message } });
    const lines = [...FIRST, asked(2, "Test it"), begun];
    const { of } = await imported({ [ID]: logOf(ID, lines) }, { [ID]: logOf(ID, [...lines, rest]) });
    const call = (await of(ID, "outline")).steps.at(-1);
    const { events } = await of(ID, `step?step=${call.id}`);
    const body = bodyOf(await Promise.all(events.map(({ part, seq }) => of(ID, `events/${seq}?part=${part}`))));
    expect(textOf(conversationOf(body).response)).toMatch(/^First I\s*test it\.$/);
  });

  test("that had stopped in a tool is running again while that turn goes on", async () => {
    const lines = [asked(2, "Test it"), used("Bash")];
    const { run, add } = await imported({ [ID]: logOf(ID, lines) });
    expect((await run(ID)).status).toBe("cancelled");

    const next = replied(5, [{ type: "tool_use", id: "b", name: "Bash", input: {} }], "tool_use");
    const resumed = [...lines, justNow(RESULT, -3000), justNow(next, -2000)];
    await add({ [ID]: logOf(ID, resumed) });
    expect(await run(ID)).toMatchObject({ status: "running", error: null, ended_at: null });

    await add({ [ID]: logOf(ID, [...resumed, justNow(replied(6, "Tested."), -1000)]) });
    expect(await run(ID)).toMatchObject({ status: "completed", answer: "Tested." });
  });

  test("has a sub-agent as completed whose notice came while the main agent worked", async () => {
    const prompt = "<task-notification><task-id>helper</task-id></task-notification>";
    const notice = line(7, "attachment", { attachment: { type: "queued_command", prompt } });
    const own = [asked(2, "Look"), used("Read"), RESULT, replied(5, "Found it.", null)];
    const { of } = await imported({
      [ID]: logOf(ID, [asked(0, "Build it"), notice, replied(8, "Built.")]),
      "agent-helper": logOf(
        ID,
        own.map((each) => ({ ...each, isSidechain: true, agentId: "helper" })),
      ),
    });
    const { steps } = await of(ID, "outline");
    expect(steps.map(({ name }) => name)).toContain("subagent");
    expect(steps.filter(({ status }) => status !== "completed")).toEqual([]);
  });

  test("that ends on a notice has completed", async () => {
    const { run } = await imported({
      [ID]: logOf(ID, [...FIRST, asked(2, "<task-notification></task-notification>")]),
    });
    expect(await run(ID)).toMatchObject({ status: "completed", answer: "Built." });
  });

  test("has no latency for calls whose duration it does not hold", async () => {
    const boundary = line(9, "system", { subtype: "compact_boundary" });
    const { of, overview } = await imported({ [ID]: logOf(ID, [...PRICED, TITLE, boundary]) });
    const calls = (await of(ID, "outline")).steps.filter(({ kind }) => kind === "model");
    expect(calls.map(({ duration_ms }) => duration_ms)).toEqual([1000, null, null]);
    expect((await overview()).model).toMatchObject([
      { name: "claude-opus-4-6", call_p50_ms: 1000 },
      { call_p50_ms: null },
    ]);
  });

  test("has a reply that was interrupted as cancelled", async () => {
    const cut = line(3, "assistant", { message: { ...replied(3, "First I").message, stop_reason: null } });
    const lines = [...FIRST, asked(2, "Test it"), cut, asked(4, "[Request interrupted by user]")];
    const { steps } = await (await imported({ [ID]: logOf(ID, lines) })).of(ID, "outline");
    expect(steps.filter(({ kind }) => kind === "model")).toMatchObject([
      { status: "completed" },
      { status: "cancelled" },
    ]);
  });

  test.each([
    ["a prompt", "Test it"],
    ["a slash command", "<command-name>/init</command-name>"],
  ])("that was interrupted after %s is cancelled, until its next turn", async (_, prompt) => {
    const lines = [...FIRST, asked(2, prompt), asked(3, "[Request interrupted by user]")];
    const { run, of, add, problems } = await imported(
      { [ID]: logOf(ID, lines.slice(0, 3)) },
      { [ID]: logOf(ID, lines) },
    );
    expect(await run(ID)).toMatchObject({ status: "cancelled", flags: [] });
    expect(await problems()).toEqual([]);
    const turns = (await of(ID, "outline")).steps.filter(({ depth }) => depth === 0);
    expect(turns.map(({ status }) => status)).toEqual(["completed", "cancelled"]);
    await add({ [ID]: logOf(ID, [...lines, ...OWN]) });
    expect(await run(ID)).toMatchObject({ status: "completed", answer: "Shipped.", flags: [] });
  });

  test("that was branched does not count the history that a side question replays", async () => {
    const aside = [...FIRST, ...OWN, asked(7, "Why?"), replied(8, "Because.")];
    const { run } = await imported({
      [FORK]: logOf(FORK, [...branched, ...OWN]),
      aside: logOf(
        FORK,
        aside.map((each) => ({ ...each, isSidechain: true, agentId: "aside" })),
      ),
    });
    expect((await run(FORK)).input_tokens).toBe(200);
  });

  const refused = line(3, "assistant", {
    isApiErrorMessage: true,
    apiErrorType: "rate_limit_error",
    message: { model: "<synthetic>", content: "API Error: 429" },
  });
  const FAILED = [...FIRST, asked(2, "Test it"), refused];

  test("that ends on an error of the model's API has failed, and is a problem", async () => {
    const log = logOf(ID, [asked(2, "<command-name>/init</command-name>"), refused]);
    const { run, problems } = await imported({ [ID]: log });
    expect(await run(ID)).toMatchObject({ title: "/init", status: "failed", error: "API Error: 429" });
    expect(await problems()).toMatchObject([{ error_class: "rate_limit_error" }]);
  });

  test.each([
    ["by itself", [replied(6, "Shipped.")]],
    ["at the next prompt", OWN],
  ])("that gets over such an error %s has completed, also if it was imported between", async (_, rest) => {
    const { run, problems } = await imported({ [ID]: logOf(ID, FAILED) }, { [ID]: logOf(ID, [...FAILED, ...rest]) });
    expect(await run(ID)).toMatchObject({ status: "completed", answer: "Shipped.", flags: ["step_failed"] });
    expect(await problems()).toEqual([]);
  });

  test.each([
    ["standard", false],
    ["fast", true],
  ])("at the %s speed says if its cost is only a lower bound", async (speed, isPartial) => {
    const usage = { input_tokens: 100, output_tokens: 5, service_tier: "standard", speed };
    const reply = line(1, "assistant", { message: { model: "claude-opus-4-6", content: "Built.", usage } });
    const { run } = await imported({ [ID]: logOf(ID, [asked(0, "Build it"), reply]) });
    expect((await run(ID)).cost_is_partial).toBe(isPartial);
  });

  test("has a tool that the user stopped as cancelled, and not as failed", async () => {
    const result = {
      type: "tool_result",
      tool_use_id: "a",
      is_error: true,
      content: "The user doesn't want to proceed.",
    };
    const log = logOf(ID, [
      asked(0, "Build it"),
      replied(
        1,
        [{ type: "tool_use", id: "a", name: "Write", input: { file_path: "a.txt", content: "" } }],
        "tool_use",
      ),
      asked(2, [result], { toolUseResult: "User rejected tool use" }),
      asked(3, "[Request interrupted by user for tool use]"),
    ]);
    const { run, of } = await imported({ [ID]: log });
    expect((await run(ID)).flags).toEqual([]);
    expect((await of(ID, "outline")).steps).toContainEqual(
      expect.objectContaining({ name: "Write", status: "cancelled" }),
    );
  });

  test("keeps a command that the user ran, and its output, in what the model was given", async () => {
    const shell = [asked(0, "<bash-input>make</bash-input>"), asked(1, "<bash-stdout>No rule</bash-stdout>")];
    const { run, of } = await imported({ [ID]: logOf(ID, [...shell, ...OWN]) });
    expect((await run(ID)).title).toBe("Ship it");
    const { steps } = await of(ID, "outline");
    expect(JSON.stringify(await of(ID, `step?step=${steps[1].id}`))).toMatch(/make.*No rule/);
  });
});

describe("a log of Codex", () => {
  type Line = [type: string, payload: object, metadata?: object];
  const [ID, CHILD] = [randomUUID(), randomUUID()];
  const logOf = (meta: object, lines: Line[], from = 0) =>
    jsonLines(
      [["session_meta", meta], ...lines].map(([type, payload, metadata], at) => ({
        timestamp: timeAt(from + at),
        type,
        payload,
        metadata,
      })),
    );
  const event = (type: string, more = {}): Line => ["event_msg", { type, ...more }];
  const item = (type: string, more: object) => event("item_completed", { item: { type, ...more } });
  const said = (role: string, content: unknown): Line => ["response_item", { type: "message", role, content }];
  const call = (call_id: string, name = call_id): Line => ["response_item", { type: "function_call", call_id, name }];
  const result = (call_id: string, output: string): Line => [
    "response_item",
    { type: "function_call_output", call_id, output },
  ];
  const turn = (turn_id: string, ...lines: Line[]) => [
    event("task_started", { turn_id }),
    ...lines,
    event("task_complete"),
  ];
  const FIRST = turn("one", said("user", "Build it"), said("assistant", "Built."));
  const treeOf = async (logs: Record<string, string>) => {
    const { steps } = await (await imported(logs)).of(ID, "outline");
    return steps.map(({ depth, name }) => `${depth} ${name}`);
  };

  test("has no tags in its title, and shows a search for tools and the error that ended a turn", async () => {
    const parts = (...texts: string[]) => texts.map((text) => ({ type: "input_text", text }));
    const log = logOf({ id: ID }, [
      said("user", parts("<user_shell_command>ls</user_shell_command>")),
      event("task_started", { turn_id: "one" }),
      said("user", parts("<image name=[Image #1]>", "</image>", "What is this?")),
      ["response_item", { type: "tool_search_call", call_id: "a", arguments: { query: "images" } }],
      ["response_item", { type: "tool_search_output", call_id: "a", tools: [{ name: "view_image" }] }],
      event("task_complete", { turn_id: "one", error: { message: "The usage limit is reached." } }),
    ]);
    const { run, of } = await imported({ [ID]: log });
    expect(await run(ID)).toMatchObject({ title: "What is this?", tools: ["tool_search"] });
    const { steps } = await of(ID, "outline");
    expect(steps.at(-1)).toMatchObject({ status: "failed", error: "The usage limit is reached." });
  });

  test("fails the tools that failed, and not those that ran beside them", async () => {
    const lines = turn(
      "one",
      said("user", "Build it"),
      ...[call("patch"), result("patch", "apply_patch verification failed: No such file")],
      ...[call("unknown"), result("unknown", "unsupported call: unknown")],
      ...[
        call("lookup"),
        item("McpToolCall", { id: "lookup", status: "failed" }),
        result("lookup", "Output:\nNo stock"),
      ],
      ...[call("script"), result("script", "Script failed\nOutput:\nError: no")],
      ...[call("beside"), call("command"), item("CommandExecution", { id: "command", status: "failed", exit_code: 2 })],
      ...[result("beside", "Found"), result("command", "Process exited with code 2\nOutput:")],
      ...[call("server"), result("server", "Process running with session ID 1\nOutput:"), call("later")],
      ...[item("CommandExecution", { id: "server", exit_code: 1 }), result("later", "Output:\nunsupported call: x")],
      ...[call("stopped"), result("stopped", "Wall time: 5.7 seconds\naborted by user")],
    );
    const { steps } = await (await imported({ [ID]: logOf({ id: ID }, lines) })).of(ID, "outline");
    const toolsThat = (ended: string) =>
      steps.filter(({ kind, status }) => kind === "tool" && status === ended).map(({ name }) => name);
    expect(toolsThat("failed")).toEqual(["patch", "unknown", "lookup", "script", "command"]);
    expect(toolsThat("cancelled")).toEqual(["stopped"]);
  });

  const MODEL: Line = ["turn_context", { model: "gpt-5" }];

  test.each([
    { message: "Not now.", codex_error_info: "overloaded" },
    { message: '{"error":{"type":"overloaded","message":"Not now."}}', codex_error_info: "other" },
  ])("that ends on an error of the model's API has failed: $message", async (error) => {
    const lines = [event("task_started"), MODEL, said("user", "Build it"), event("task_complete", { error })];
    const { run, problems } = await imported({ [ID]: logOf({ id: ID }, lines) });
    expect(await run(ID)).toMatchObject({ status: "failed", error: "Not now." });
    expect(await problems()).toMatchObject([{ step: "gpt-5", error_class: "overloaded" }]);
  });

  const spent = (total: number): Line => [
    "token_usage_record",
    { usage: { input_tokens: 100, output_tokens: 5 }, thread_token_usage: { input_tokens: total } },
  ];
  const COMPACTION: Line[] = [
    ["response_item", said("assistant", "So far, a build.")[1], { compaction_output: true }],
    spent(100),
    ["compacted", { message: "So far, a build." }],
  ];

  test("counts the call for a compaction, whose summary is no answer", async () => {
    const { run } = await imported({ [ID]: logOf({ id: ID }, [...FIRST, ...turn("two", ...COMPACTION)]) });
    expect(await run(ID)).toMatchObject({ answer: "Built.", input_tokens: 100 });
  });

  test("keeps the prompt of a turn that begins with a compaction", async () => {
    const lines = turn("one", ...COMPACTION, said("user", "Test it"), said("assistant", "Tested."), spent(200));
    const { run, of } = await imported({ [ID]: logOf({ id: ID }, lines) });
    expect(await run(ID)).toMatchObject({ answer: "Tested.", input_tokens: 200 });
    expect((await of(ID, "outline")).steps.filter(({ depth }) => depth === 0)).toHaveLength(2);
  });

  const failed = (message: string) => event("task_complete", { error: { message } });
  const BEGUN = said("assistant", "First I");

  test.each<[string, Line[], string[]]>([
    ["the user stopped", [BEGUN, event("turn_aborted")], ["cancelled"]],
    ["the user stopped after it called a tool", [call("ls"), event("turn_aborted")], ["cancelled"]],
    ["lost its stream", [BEGUN, failed("stream disconnected before completion")], ["failed"]],
    ["the API ended early", [BEGUN, spent(200), failed("Incomplete response returned, reason: length")], ["failed"]],
    ["was killed", [BEGUN, event("task_started", { turn_id: "three" })], ["cancelled"]],
    ["was whole before its tool was stopped", [call("ls"), spent(200), event("turn_aborted")], ["completed"]],
    ["was whole before the next failed", [BEGUN, spent(200), failed("Not now.")], ["completed", "failed"]],
  ])("tells how a call ended that %s", async (_, last, statuses) => {
    const first = turn("one", said("user", "Build it"), said("assistant", "Built."), spent(100));
    const lines = [...first, event("task_started", { turn_id: "two" }), said("user", "Test it"), ...last];
    const logs = [lines.slice(0, -1), lines].map((some) => ({ [ID]: logOf({ id: ID }, some) }));
    for (const imports of [logs, logs.slice(1)]) {
      const { steps } = await (await imported(...imports)).of(ID, "outline");
      const calls = steps.filter(({ kind }) => kind === "model");
      expect(calls.map(({ status }) => status)).toEqual(["completed", ...statuses]);
    }
  });

  test.each<[string, Line[], object, string[]]>([
    [
      "was called again",
      [event("token_count"), said("assistant", "Tested."), spent(200), event("token_count"), event("task_complete")],
      { status: "completed", answer: "Tested.", input_tokens: 200 },
      ["cancelled", "completed"],
    ],
    ["failed its turn", [event("token_count"), failed("stream disconnected")], { status: "failed" }, ["failed"]],
  ])("has a lower bound for its cost where a reply broke off and %s", async (_, last, outcome, statuses) => {
    const first = turn("one", MODEL, said("user", "Build it"), said("assistant", "Built."), spent(100));
    const lines = [...first, event("task_started", { turn_id: "two" }), said("user", "Test it"), BEGUN];
    expect(await (await imported({ [ID]: logOf({ id: ID }, first) })).run(ID)).toMatchObject({
      cost_is_partial: false,
    });
    const logs = [lines, [...lines, ...last]].map((some) => ({ [ID]: logOf({ id: ID }, some) }));
    for (const imports of [logs, logs.slice(1)]) {
      const { run, steps } = await (await imported(...imports)).of(ID, "outline");
      expect(run).toMatchObject({ ...outcome, cost_is_partial: true });
      const calls = steps.filter(({ kind }) => kind === "model");
      expect(calls.map(({ status }) => status)).toEqual(["completed", ...statuses]);
    }
  });

  const ZEROS: Line = ["token_usage_record", { usage: { input_tokens: 0, output_tokens: 0 } }];

  test.each<[string, Line[]]>([
    ["counts of zero", [call("ls"), ZEROS, result("ls", "a")]],
    ["counts of zero and no tool", [BEGUN, ZEROS]],
    ["no counts", [call("ls"), result("ls", "a")]],
  ])("does not take a whole reply with %s for one that broke off", async (_, reply) => {
    const first = turn("one", said("user", "Build it"), said("assistant", "Built."), spent(100));
    const next = [event("token_count"), said("assistant", "Tested."), spent(200)];
    const lines = [...first, ...turn("two", said("user", "Test it"), ...reply, ...next)];
    const { steps } = await (await imported({ [ID]: logOf({ id: ID }, lines) })).of(ID, "outline");
    expect(new Set(steps.map(({ status }) => status))).toEqual(new Set(["completed"]));
  });

  test("ends a tool when it ended, though its result waited for a slower one's", async () => {
    const ended = (id: string) => item("CommandExecution", { id, status: "completed", exit_code: 0 });
    const calls = [call("slow"), call("quick"), ended("quick"), spent(100), ended("slow")];
    const lines = turn("one", said("user", "Look"), ...calls, result("slow", "a"), result("quick", "b"));
    const { steps } = await (await imported({ [ID]: logOf({ id: ID }, lines) })).of(ID, "outline");
    expect(steps.filter(({ kind }) => kind === "tool")).toMatchObject([
      { name: "slow", duration_ms: 4000 },
      { name: "quick", duration_ms: 1000 },
    ]);
  });

  test("has a turn last until it was stopped, also while it waited for a reply", async () => {
    const lines = [event("task_started", { turn_id: "one" }), said("user", "Test it"), MODEL, event("turn_aborted")];
    const { steps } = await (await imported({ [ID]: logOf({ id: ID }, lines) })).of(ID, "outline");
    expect(steps[0]).toMatchObject({ status: "cancelled", duration_ms: 2000 });
  });

  test.each([
    ["stopped", event("turn_aborted")],
    ["killed", event("task_started", { turn_id: "two" })],
  ])("ends a call that was %s together with its turn", async (_, last) => {
    const lines = [event("task_started", { turn_id: "one" }), said("user", "Test it"), BEGUN, last];
    const { steps } = await (await imported({ [ID]: logOf({ id: ID }, lines) })).of(ID, "outline");
    const [turnEnd, callEnd] = steps.map(({ start_ms, duration_ms }) => start_ms + duration_ms);
    expect(callEnd).toBe(turnEnd);
  });

  test.each<[string, Line[], string, string]>([
    ["a reply", [BEGUN], "cancelled", "cancelled"],
    ["a tool", [call("ls"), spent(200)], "cancelled", "completed"],
    ["the wait for a reply", [call("ls"), spent(200), result("ls", "a.txt")], "cancelled", "completed"],
    ["a last reply that is whole", [BEGUN, spent(200)], "completed", "completed"],
  ])("that stops at %s says so, until it goes on", async (_, last, status, ofCall) => {
    const first = turn("one", said("user", "Build it"), said("assistant", "Built."), spent(100));
    const lines = [...first, event("task_started", { turn_id: "two" }), said("user", "Test it"), ...last];
    const { run, of, add } = await imported({ [ID]: logOf({ id: ID }, lines) });
    expect(await run(ID)).toMatchObject({ status, problem: null });
    expect((await of(ID, "outline")).steps.findLast(({ kind }) => kind === "model").status).toBe(ofCall);

    const whole = {
      [ID]: logOf({ id: ID }, [...lines, said("assistant", "Tested."), spent(300), event("task_complete")]),
    };
    await add(whole);
    const atOnce = await imported(whole);
    const { answer, input_tokens, cost_is_partial } = await atOnce.run(ID);
    expect(await run(ID)).toMatchObject({ status: "completed", error: null, answer, input_tokens, cost_is_partial });
    expect((await of(ID, "outline")).steps).toEqual((await atOnce.of(ID, "outline")).steps);
  });

  test("that was killed and resumed has that turn as cancelled", async () => {
    const killed = [event("task_started", { turn_id: "zero" }), said("user", "Look"), call("ls"), spent(100)];
    const { run, of } = await imported({ [ID]: logOf({ id: ID }, [...killed, ...FIRST]) });
    expect((await run(ID)).status).toBe("completed");
    const turns = (await of(ID, "outline")).steps.filter(({ depth }) => depth === 0);
    expect(turns.map(({ status }) => status)).toEqual(["cancelled", "completed"]);
  });

  test.each([
    ["marks no turns", [said("user", "Build it"), said("assistant", "Built.")]],
    ["has a message after its last turn", [...FIRST, said("user", "A note")]],
  ])("that %s has completed with its last reply", async (_, lines) => {
    const { run } = await imported({ [ID]: logOf({ id: ID }, lines) });
    expect(await run(ID)).toMatchObject({ status: "completed", answer: "Built." });
  });

  test("has no latency for a search of the web, which it logs only once", async () => {
    const search: Line = ["response_item", { type: "web_search_call", action: { query: "tides" } }];
    const { overview } = await imported({ [ID]: logOf({ id: ID }, turn("one", said("user", "Look"), search, BEGUN)) });
    expect((await overview()).tool).toMatchObject([{ name: "web_search", calls: 1, call_p50_ms: null }]);
  });

  test("whose last turn was interrupted is cancelled", async () => {
    const lines = [...FIRST, event("task_started", { turn_id: "two" }), said("user", "Test it"), event("turn_aborted")];
    const { run } = await imported({ [ID]: logOf({ id: ID }, lines) });
    expect(await run(ID)).toMatchObject({ status: "cancelled", flags: [] });
  });

  test("of a sub-agent is left out until it comes with its session's, so that it counts once", async () => {
    const child = logOf({ id: CHILD, parent_thread_id: ID }, turn("two", said("assistant", "Found."), spent(100)), 3);
    const { runs, add } = await imported();
    expect(await add({ [CHILD]: child })).toEqual([expect.stringMatching(`sub-agent.*${ID}`)]);
    expect(await add({ [ID]: logOf({ id: ID }, FIRST), [CHILD]: child })).toEqual([]);
    expect(await runs()).toMatchObject([{ id: ID, input_tokens: 100 }]);
  });

  test("in fast mode is not priced as an ordinary one", async () => {
    const counts = { usage: { input_tokens: 1000 }, thread_token_usage: { input_tokens: 1000 } };
    const priceWith = async (thread_settings: object) => {
      const lines = turn("one", MODEL, said("assistant", "Built."), ["token_usage_record", counts]);
      const log = logOf({ id: ID }, [event("thread_settings_applied", { thread_settings }), ...lines]);
      const { cost_usd, cost_is_partial } = await (await imported({ [ID]: log })).run(ID);
      return { cost_usd, cost_is_partial };
    };
    expect(await priceWith({ service_tier: "priority" })).not.toEqual(await priceWith({}));
  });

  test("has a review as a turn of its own, with the reviewer below it", async () => {
    const report = [
      said("user", "<user_action>\nThe reviewer's words</user_action>"),
      said("assistant", "Looks fine."),
    ];
    const review = [item("EnteredReviewMode", { user_facing_hint: "current changes" }), ...turn("two", ...report)];
    const reviewer = logOf({ id: CHILD, parent_thread_id: ID }, turn("two", said("assistant", "Looks fine.")), 5);
    const logs = { [ID]: logOf({ id: ID }, [...FIRST, ...review]), [CHILD]: reviewer };
    expect(await treeOf(logs)).toEqual(["0 Turn 1", "1 Model call", "0 Turn 2", "1 subagent", "2 Model call"]);
    const { run } = await imported({ [ID]: logOf({ id: ID }, review) });
    expect(await run(ID)).toMatchObject({ title: "/review current changes", answer: "Looks fine." });
    const killed = logOf({ id: ID }, [...review.slice(0, 2), ...FIRST]);
    expect(await treeOf({ [ID]: killed })).toEqual(["0 Turn 1", "0 Turn 2", "1 Model call"]);
  });

  test("has a sub-agent that is known by its task's name under the call that started it", async () => {
    const activity = item("SubAgentActivity", { id: "a", agent_thread_id: CHILD });
    const lines = turn("one", call("a", "spawn_agent"), activity, result("a", '{"task_name":"/root/build"}'));
    const logs = { [ID]: logOf({ id: ID }, lines), [CHILD]: logOf({ id: CHILD, parent_thread_id: ID }, FIRST, 3) };
    expect(await treeOf(logs)).toContain("2 subagent");
  });
});

test.each([
  ["its steps' times", (second: number) => timeAt(second), 2000],
  ["no times", () => undefined, null],
])("a trajectory with %s has only the durations that it holds", async (_, time, ofCall) => {
  const tool_calls = [{ tool_call_id: "a", function_name: "ls", arguments: {} }];
  const steps = [
    { source: "user", message: "Look", timestamp: time(0) },
    { source: "agent", message: "", tool_calls, observation: { results: [{ content: "a.txt" }] }, timestamp: time(2) },
  ];
  const fileOf = (steps: object[]) => ({
    trajectory: JSON.stringify({ schema_version: "ATIF-v1.4", session_id: "s", steps }),
  });
  const { of, runs } = await imported(fileOf(steps.slice(0, 1)), fileOf(steps));
  expect((await of("s", "outline")).steps).toMatchObject([
    { kind: "agent", duration_ms: ofCall },
    { kind: "model", duration_ms: ofCall },
    { kind: "tool", duration_ms: null },
  ]);
  expect(await runs("?min_duration_ms=0")).toHaveLength(ofCall === null ? 0 : 1);
});
