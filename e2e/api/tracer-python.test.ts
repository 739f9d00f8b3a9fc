import { execFile } from "node:child_process";
import { cpSync, readdirSync } from "node:fs";
import path from "node:path";
import { buffer } from "node:stream/consumers";
import { promisify } from "node:util";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { runPath } from "../support/client";
import { ROOT, scratchDir } from "../support/command";
import { share } from "../support/links";
import { LocalSite } from "../support/local-site";
import { expectPriced, PRICED_REPLIES } from "../support/priced-replies";
import { SCRIPTED_ANSWER, SCRIPTED_TOTALS, startScriptedModel } from "../support/scripted-model";
import { readRun, standIn } from "../support/tracer";

const PYTHON = process.env.RUNGLASS_TEST_PYTHON;
if (!PYTHON) process.stderr.write("The Python tracer is skipped: set RUNGLASS_TEST_PYTHON.\n");

const FORECAST = "agent(gpt-4o-mini tools_condition) tools(get_weather) agent(gpt-4o-mini tools_condition)";
const SCENARIOS = `context parallel_async subgraph handled_error fatal_error interrupted paused_before cancelled
  concurrent nested_agent chain without_bodies same_requests forked seen_while_running left_at_interrupt in_block
  unprintable_error drafted returned_error named_inside uuid_thread structured fallen_back
  priced told_by_provider`.split(/\s+/);

const exec = promisify(execFile);
const installed = scratchDir();
let site, engineer, key, model;

function python(args: string[], env = {}) {
  const settings = { PYTHONPATH: installed, RUNGLASS_URL: site.url, RUNGLASS_KEY: key, OPENAI_BASE_URL: model.url };
  const cwd = path.join(ROOT, "e2e/clients/python");
  return exec(PYTHON, args, { cwd, env: { ...settings, ...env } }).catch((failure) => failure);
}

/** With nothing installed but the tracer. */
async function plain(args: string[], env = {}) {
  const { stdout, stderr, code } = await python(["-S", "plain.py", ...args], env);
  return { printed: stdout.trim().split(","), stderr, code };
}

/** Stands before the site. `decide` may answer a request itself with a status, or lose the site's reply. */
function proxy(decide: (body: Buffer) => number | "lose" | undefined) {
  return standIn(async (request, response) => {
    const body = await buffer(request);
    const verdict = decide(body);
    if (typeof verdict === "number") return response.writeHead(verdict).end();
    const headers = { authorization: request.headers.authorization };
    const reply = await fetch(site.url + request.url, { method: "POST", headers, body });
    if (verdict === "lose") response.destroy();
    else response.writeHead(reply.status).end(await reply.text());
  });
}

const read = (id: string) => readRun(engineer, id);
const statusesOf = (ids: string[]) => Promise.all(ids.map(async (id) => (await engineer.run(id)).status));

describe.skipIf(!PYTHON)("the Python tracer, installed from its wheel", () => {
  beforeAll(async () => {
    [site, model] = await Promise.all([LocalSite.start(), startScriptedModel()]);
    [engineer, key] = [await site.member("bodies"), (await site.ingest()).token];
    const [source, wheels] = [scratchDir(), scratchDir()];
    cpSync(path.join(ROOT, "sdk/python"), source, { recursive: true });
    await exec(PYTHON, ["-m", "pip", "wheel", "--no-index", "--no-build-isolation", "-w", wheels, source]);
    await exec(PYTHON, [
      "-m",
      "pip",
      "install",
      "--no-index",
      "-t",
      installed,
      path.join(wheels, readdirSync(wheels)[0]),
    ]);
  });
  afterAll(() => Promise.all([site.close(), model.stop()]));

  describe("with LangGraph", () => {
    const tapped: Buffer[] = [];
    let ids;

    beforeAll(async () => {
      const tap = await proxy((body) => void tapped.push(body));
      const { stdout, stderr } = await python(["-W", "ignore", "scenarios.py", ...SCENARIOS], {
        TAPPED_URL: tap.url,
        READER: engineer.token,
        REPLIES: JSON.stringify(PRICED_REPLIES),
      });
      tap.close();
      expect(stderr).toBe("");
      ids = JSON.parse(stdout);
    });

    test("a run carries its context, and its calls their messages and arguments, but no key", async () => {
      const { run, shape, events, feed } = await read(ids.context);
      expect(shape).toBe(`forecaster(${FORECAST})`);
      expect(run).toMatchObject({ ...SCRIPTED_TOTALS, agent: "forecaster", title: "Forecast", surface: "chat" });
      expect(run).toMatchObject({ status: "completed", answer: SCRIPTED_ANSWER });
      const context = { platform: "langgraph", thread_id: "t-1", user: "u-1", release: "r7", tags: ["web", "beta"] };
      expect(events("run_created")[0].data.runglass).toMatchObject(context);
      expect(events("tool_called")[0].payload).toMatchObject({ args: { city: "Lisbon" }, result: "19 C in Lisbon" });
      expect(events("model_called")[0].payload.request).toMatchObject([{ role: "user" }]);
      expect(feed).not.toMatch(/hunter2|made-up-model-key/);
    });

    test("a call is priced by the model that answered, its tier and each kind of token", async () => {
      expectPriced((await read(ids.priced)).events("model_called"));
    });

    test("a call has the cached tokens and the finish reason that only its provider's own fields give", async () => {
      const { run, events } = await read(ids.told_by_provider);
      expect(run).toMatchObject({ input_tokens: 180, flags: ["cut_short"] });
      expect(events("model_called")[0].data.runglass).toMatchObject({ cache_read_tokens: 50, cache_write_tokens: 30 });
    });

    test("an inner graph names the run's end user and thread, and a thread's id may be a UUID", async () => {
      const thread = "00000000-0000-0000-0000-00000000000";
      expect(await engineer.run(ids.named_inside)).toMatchObject({ user: "inner", thread_id: `${thread}7` });
      expect(await engineer.run(ids.uuid_thread)).toMatchObject({ thread_id: `${thread}8` });
    });

    test("async and threaded branches type side by side, each into its own step, beside a retriever", async () => {
      const { shape, texts, pieces } = await read(ids.parallel_async);
      expect(shape.slice(6, -1).split(" ").sort()).toEqual(["left(gpt-4o-mini)", "look(Shelf)", "right(gpt-4o-mini)"]);
      expect(texts).toEqual([SCRIPTED_ANSWER, SCRIPTED_ANSWER]);
      expect(pieces.filter((piece) => piece === " rain")).toHaveLength(2);
    });

    test("branches share a round, which the steps inside them do not have", async () => {
      const items = await engineer.items(`${runPath(ids.parallel_async)}/replay?level=names`);
      const facts = items.map(({ data }) => data?.runglass ?? {});
      const rounds = facts.flatMap(({ name, round }) => (round ? [[name, round]] : []));
      expect(Object.fromEntries(rounds)).toEqual({ left: 1, look: 1, right: 1 });
    });

    test("a subgraph nests under its node, and its tokens count once", async () => {
      const { run, shape } = await read(ids.subgraph);
      expect([shape, run.input_tokens]).toEqual([`outer(inner(forecaster(${FORECAST})))`, 300]);
    });

    test("an error that the graph gets over fails its step, and one that reaches the caller fails the run", async () => {
      const [handled, fatal] = [await read(ids.handled_error), await read(ids.fatal_error)];
      expect([handled.run.status, handled.shape]).toEqual([
        "completed",
        expect.stringContaining("tools(get_weather!)"),
      ]);
      expect([fatal.run.status, fatal.shape]).toEqual(["failed", "outer!(broken!)"]);
      expect(fatal.run.error).toBe("LookupError: no such city");
    });

    test("the class that a structured output must fit is recorded as its schema", async () => {
      const [call] = (await read(ids.structured)).events("step_started");
      expect(call.payload.parameters.response_format).toMatchObject({ properties: { degrees: { type: "integer" } } });
    });

    test("a tool that returns its own error fails its step, and keeps the result", async () => {
      const { run, events } = await read(ids.returned_error);
      expect(run).toMatchObject({ status: "completed", flags: ["step_failed"] });
      expect(events("step_failed")).toMatchObject([
        { data: { error: "ToolError: No station in Lisbon" }, payload: { result: "No station in Lisbon" } },
      ]);
    });

    test("an interrupt waits with its question, and the same trace resumes it in the same run", async () => {
      const [left, resumed] = [await read(ids.interrupted[0]), await read(ids.interrupted[1])];
      expect([left.run.status, left.run.answer]).toEqual(["waiting", null]);
      expect(left.feed).toContain("Look up Lisbon?");
      expect(resumed.run).toMatchObject({ ...SCRIPTED_TOTALS, status: "completed", parts: 2 });
    });

    test("a pause at interrupt_before waits, async or not", async () => {
      expect(await statusesOf(ids.paused_before)).toEqual(["waiting", "waiting"]);
    });

    test("a conversation link has no draft of a graph that paused, wherever the program called it", async () => {
      async function linked(id: string) {
        const link = await share(engineer, id, "bodies", { view: "conversation", no_breakpoints: true });
        const { turns } = await link.json(`/api/projects/default/runs/${id}/conversation`);
        return turns.filter(({ role, text }) => role === "assistant" && text).map(({ text }) => text);
      }
      expect(await Promise.all(ids.drafted.approved.map(linked))).toEqual([["Sent"], ["Sent"], ["Sent"], ["Sent"]]);
      expect(await Promise.all(ids.drafted.waiting.map(linked))).toEqual([[], [], []]);
    });

    test("a stream that the program leaves at its interrupt waits, async or not", async () => {
      expect(await statusesOf(ids.left_at_interrupt)).toEqual(["waiting", "waiting"]);
    });

    test("a graph inside a with block gives the run its name, thread and user", async () => {
      expect(await engineer.run(ids.in_block)).toMatchObject({ agent: "outer", thread_id: "t-8", user: "u-8" });
    });

    test("an error that cannot be printed still fails the run", async () => {
      expect(await engineer.run(ids.unprintable_error)).toMatchObject({ status: "failed", error: "Unprintable" });
    });

    test("a dropped stream and a cancelled task are cancelled", async () => {
      expect(await statusesOf(ids.cancelled)).toEqual(["cancelled", "cancelled"]);
    });

    test("concurrent invocations keep to their own runs, or to their own roots in a shared one", async () => {
      const [shared, ...own] = await Promise.all(ids.concurrent.map(async (id) => (await read(id)).shape));
      expect(shared).toBe(Array(5).fill("outer(ask(gpt-4o-mini))").join(" "));
      expect(own).toEqual(Array(20).fill("outer(ask(gpt-4o-mini))"));
    });

    test.each([
      ["in a node", "nested_agent", [null, 300]],
      ["in a forked process", "forked", [null, null]],
    ])("a run that another starts %s names it as its parent, and alone counts its tokens", async (_, name, tokens) => {
      const [parent, child] = [await read(ids[name][0]), await read(ids[name][1])];
      expect(child.events("run_created")[0].data.parent_run).toBe(parent.run.id);
      expect([parent, child].map(({ run }) => run.input_tokens)).toEqual(tokens);
      expect(parent.events("run_created")).toHaveLength(1);
    });

    test("a root whose fallback answers has completed", async () => {
      for (const { run, shape } of await Promise.all(ids.fallen_back.map(read))) {
        expect(shape).toBe("RunnableWithFallbacks(first! gpt-4o-mini)");
        expect(run).toMatchObject({ status: "completed", flags: ["step_failed"], answer: SCRIPTED_ANSWER });
      }
    });

    test("a chain with no graph is traced, and the program's own steps nest in it", async () => {
      const { run, shape } = await read(ids.chain);
      expect([shape, run.answer]).toEqual([
        "ask(prepare(look up city) ChatPromptTemplate gpt-4o-mini)",
        SCRIPTED_ANSWER,
      ]);
    });

    test("with bodies off, no content leaves the process, and the tree and the totals still do", async () => {
      const sent = Buffer.concat(tapped).toString();
      expect(sent).toContain("LookupError");
      expect(sent).not.toMatch(/secret|Lisbon|rain/i);
      expect((await read(ids.without_bodies)).run).toMatchObject(SCRIPTED_TOTALS);
    });

    test("a traced program makes the same requests as an untraced one", () => {
      const [untraced, traced] = model.requests.filter(({ messages }) => messages[0].content === "Same requests?");
      expect([traced, untraced.stream]).toEqual([untraced, false]);
    });

    test("a step shows while it runs", () => expect(ids.seen_while_running).toBe("running"));
  });

  test("with blocks record nested steps, text, tokens and values that JSON refuses", async () => {
    const { printed, stderr } = await plain(["blocks"]);
    const { run, shape, pieces, feed } = await read(printed[0]);
    expect([stderr, shape, pieces]).toEqual(["", "plan(small-1)", ["Good ", "morning"]]);
    expect(run).toMatchObject({ agent: "Triage Agent", input_tokens: 9, cache_read_tokens: 4, answer: "Good morning" });
    expect(feed).toContain(`"ratio":"nan","big":${2n ** 70n},"(1, 2)":[3],"odd":"[unreadable]"`);
    expect(feed).toContain('"self":"[circular]"');
  });

  test("decorated functions are runs and steps, and outside a run they are only functions", async () => {
    expect((await plain(["decorators"])).printed).toEqual(["Ticket 3", "Ticket 1"]);
    const { runs } = await engineer.json("/api/runs?agent=triage");
    const { run, shape } = await read(runs[0].id);
    expect([runs.length, shape, run.answer]).toEqual([1, "triage(get_ticket get_ticket!)", "Ticket 1"]);
  });

  test("a decorated generator types its text, and holds the steps of its own code but not its reader's", async () => {
    expect(await plain(["generators"])).toMatchObject({ printed: ["It is ", "19 C"], stderr: "" });
    const { runs } = await engineer.json("/api/runs?agent=streamer");
    const { run, shape, texts } = await read(runs[0].id);
    expect([run.status, run.answer]).toEqual(["completed", "It is 19 C"]);
    expect(shape).toBe("streamer(write(look_up) look_up look_up count!)");
    expect(texts).toContain("It is 19 C");
  });

  test("a value that waits for one of the program's locks holds up no other thread", async () => {
    const { printed, stderr } = await plain(["locked"]);
    expect([stderr, (await read(printed[0])).feed]).toEqual(["", expect.stringContaining('"input":"free"')]);
  });

  test("an uncaught error ends the run with its message", async () => {
    const { printed, code } = await plain(["uncaught"]);
    expect([code, await engineer.run(printed[0])]).toMatchObject([1, { error: "ValueError: out of stock" }]);
  });

  test("a cancellation's reason is kept where it has words", async () => {
    const { printed } = await plain(["cancellations"]);
    const errors = await Promise.all(printed.slice(0, 3).map(async (id) => (await engineer.run(id)).error));
    const wordless = "CancelledError: The task was cancelled.";
    expect(errors).toEqual([wordless, wordless, "CancelledError: Too slow"]);
  });

  test("failures and a lost acknowledgement repeat nothing, and a proxy's limit costs only the body that is too large", async () => {
    const verdicts = [503, "lose", 502] as const;
    let requests = 0;
    const flaky = await proxy((body) => (body.length > 100_000 ? 413 : verdicts[requests++]));
    const { printed } = await plain(["many", "100000000", "30"], { RUNGLASS_URL: flaky.url });
    flaky.close();
    const { events } = await read(printed[0]);
    expect([printed[1], events("tool_called").length]).toEqual(["True", 40]);
    expect(events("tool_called").filter(({ payload }) => payload?.result)).toHaveLength(39);
    expect(events("entries_dropped")).toMatchObject([{ data: { bodies: 1 } }]);
  });

  test("a full buffer gives up bodies before steps, and the run counts what it lost", async () => {
    const { printed, stderr } = await plain(["many", "50000", "30"]);
    const { events } = await read(printed[0]);
    expect(events("tool_called")).toHaveLength(40);
    expect(events("entries_dropped").reduce((sum, { data }) => sum + data.bodies, 0)).toBe(40);
    expect(stderr.match(/The buffer is full/g)).toHaveLength(1);
  });

  test.each([
    ["a wrong key", () => ({ RUNGLASS_KEY: "rgi_wrong" }), /Check the key in RUNGLASS_KEY/],
    ["no key", () => ({ RUNGLASS_KEY: "" }), /RUNGLASS_KEY is not set/],
    ["a wrong address", () => ({ RUNGLASS_URL: model.url }), /not Runglass's reply/],
  ])("with %s the program runs on, and is told once", async (_, env, warning) => {
    const { printed, stderr, code } = await plain(["many", "100000000", "1"], env());
    expect([code, printed[1], stderr.trim().split("\n")]).toEqual([
      undefined,
      "False",
      [expect.stringMatching(warning)],
    ]);
    expect((await engineer.fetch(runPath(printed[0]))).status).toBe(404);
  });
});
