// Every count, group and breakdown equals one worked out from the runs themselves.
import fc from "fast-check";
import { afterAll, beforeAll, expect, test } from "vitest";
import { LocalSite } from "../support/local-site";
import { must, Office } from "../support/office";
import { exportSpans, keyValues, newTraceId } from "../support/spans";

const QUARTER_MS = 900_000;
// Newfoundland's clocks went back on 1 November 2026, and it is three and a half hours from UTC.
const START = Date.parse("2026-10-30T00:00Z");
const ZONES = ["UTC", "Asia/Kathmandu", "America/St_Johns"];
const PERIOD = "since=2026-10-25&until=2026-11-08";

const plan = fc.record({
  quarter: fc.nat(4 * 24 * 4),
  agent: fc.constantFrom("support", "travel"),
  user: fc.constantFrom("one", "two", undefined),
  thread: fc.constantFrom("a", "b", "c", undefined),
  release: fc.constantFrom("1.0", "1.1", undefined),
  environment: fc.constantFrom("production", "staging", undefined),
  "metadata.plan": fc.constantFrom("free", "pro", undefined),
  tools: fc.array(fc.record({ tool: fc.constantFrom("find", "refund"), fails: fc.boolean(), isLate: fc.boolean() }), {
    maxLength: 3,
  }),
  error: fc.constantFrom(undefined, undefined, "TimeoutError", "ValueError"),
  calls: fc.array(fc.record({ model: fc.constantFrom("own-1", "own-2"), tokens: fc.nat(9000), isLate: fc.boolean() }), {
    minLength: 1,
    maxLength: 3,
  }),
  isDeleted: fc.constantFrom(false, false, false, true),
});

let site: LocalSite, admin: Office;
beforeAll(async () => {
  site = await LocalSite.start();
  admin = await Office.withToken(site);
});
afterAll(() => site.close());

function spansOf({ id, quarter, agent, user, thread, error, calls, tools, ...labels }, late: boolean) {
  const span = (number: number, attributes: object, more = {}) => ({
    traceId: id,
    spanId: String(number).padStart(16, "0"),
    parentSpanId: number === 1 ? undefined : "1".padStart(16, "0"),
    name: "step",
    startTimeUnixNano: `${START + quarter * QUARTER_MS}000000`,
    endTimeUnixNano: `${START + quarter * QUARTER_MS + 1000}000000`,
    attributes: keyValues(JSON.parse(JSON.stringify(attributes))),
    ...more,
  });
  const about = {
    "gen_ai.operation.name": "invoke_agent",
    "gen_ai.agent.name": agent,
    "user.id": user,
    "gen_ai.conversation.id": thread,
    "error.type": error,
    metadata: JSON.stringify({
      release: labels.release,
      environment: labels.environment,
      plan: labels["metadata.plan"],
    }),
  };
  const below = calls.flatMap(({ model, tokens, isLate }, at: number) =>
    isLate === late
      ? span(at + 2, {
          "gen_ai.operation.name": "chat",
          "gen_ai.request.model": model,
          "gen_ai.usage.input_tokens": tokens,
          "gen_ai.usage.output_tokens": 0,
        })
      : [],
  );
  for (const [at, { tool, fails, isLate }] of tools.entries()) {
    const attributes = { "gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": tool };
    // A run's problem would be its failed tool's, so tools fail only in runs that complete.
    const status = fails && !error ? { status: { code: 2, message: "No such order" } } : {};
    if (isLate === late) below.push(span(at + 10, attributes, status));
  }
  return late ? below : [...below, span(1, about, error && { status: { code: 2, message: "It broke" } })];
}

function tally(runs, keyOf, price) {
  const rows = {};
  for (const run of runs) {
    const row = (rows[keyOf(run) ?? null] ??= { runs: 0, failed: 0, cost: 0 });
    row.runs++;
    row.failed += Number(run.error !== undefined);
    for (const { model, tokens } of run.calls) row.cost += tokens * price[model];
  }
  return rows;
}

function shown(rows, keyOf) {
  const counted = rows.filter(({ runs }) => runs > 0);
  return Object.fromEntries(
    counted.map((row) => [keyOf(row), { runs: row.runs, failed: row.failed, cost: Math.round(row.cost_usd * 1e6) }]),
  );
}

async function expectAgreement(project: string, runs, price) {
  const read = (path: string) => admin.json(`/api/projects/${project}/${path}`);
  for (const [filter, kept] of [
    ["", runs],
    ["&not_agent=travel", runs.filter(({ agent }) => agent !== "travel")],
  ]) {
    for (const zone of ZONES) {
      const day = new Intl.DateTimeFormat("en-CA", { timeZone: zone });
      const { series } = await read(`overview?${PERIOD}&zone=${zone}${filter}`);
      expect(shown(series, ({ since }) => day.format(new Date(since)))).toEqual(
        tally(kept, ({ quarter }) => day.format(START + quarter * QUARTER_MS), price),
      );
    }
    for (const by of ["agent", "user", "release", "environment", "metadata.plan"])
      expect(shown((await read(`breakdown?by=${by}${filter}`)).rows, ({ name }) => name)).toEqual(
        tally(kept, (run) => run[by], price),
      );

    const calls = kept.flatMap((run) => run.calls.map((call) => ({ calls: [call] })));
    const models = (await read(`breakdown?by=model${filter}`)).rows.map((row) => ({
      ...row,
      runs: row.calls,
      failed: row.failed_calls,
    }));
    expect(shown(models, ({ name }) => name)).toEqual(tally(calls, ({ calls: [{ model }] }) => model, price));

    const tools = {};
    for (const { tool, fails } of kept.flatMap((run) =>
      run.tools.map((call) => ({ ...call, fails: call.fails && !run.error })),
    )) {
      const [calls, failed] = tools[tool] ?? [0, 0];
      tools[tool] = [calls + 1, failed + Number(fails)];
    }
    const callsIn = (rows) =>
      Object.fromEntries(
        rows.flatMap(({ name, calls, failed_calls }) => (name ? [[name, [calls, failed_calls]]] : [])),
      );
    expect(callsIn((await read(`breakdown?by=tool${filter}`)).rows)).toEqual(tools);
    const { nodes } = await admin.json(`/api/overview/graph?project=${project}${filter}`);
    expect(callsIn(nodes.filter(({ kind }) => kind === "tool"))).toEqual(tools);
  }
  const having = (key: string) =>
    tally(
      runs.filter((run) => run[key]),
      (run) => run[key],
      price,
    );
  expect(shown((await read("threads")).threads, ({ thread_id }) => thread_id)).toEqual(having("thread"));
  expect(shown((await read("users")).users, ({ id }) => id)).toEqual(having("user"));

  const problems = (await read("problems")).problems.map(({ agent, error_class, runs }) => [
    `${agent} ${error_class}`,
    runs,
  ]);
  const failures = tally(
    runs.filter(({ error }) => error),
    ({ agent, error }) => `${agent} ${error}`,
    price,
  );
  expect(problems.sort()).toEqual(
    Object.entries<{ runs: number }>(failures)
      .map(([name, { runs }]) => [name, runs])
      .sort(),
  );

  const counts = (its, keyOf) =>
    Object.fromEntries(
      Object.entries<{ runs: number }>(tally(its.filter(keyOf), keyOf, price)).map(([name, { runs }]) => [name, runs]),
    );
  const listed = (rows) => Object.fromEntries(rows.map(({ name, runs }) => [name, runs]));
  for (const { id, agent, error_class } of (await read("problems")).problems) {
    const its = runs.filter((run) => run.agent === agent && run.error === error_class);
    for (const zone of ZONES) {
      const day = new Intl.DateTimeFormat("en-CA", { timeZone: zone });
      const { days, trend, releases, users } = await read(`problems/${id}?${PERIOD}&zone=${zone}`);
      expect([listed(releases), listed(users)]).toEqual([
        counts(its, (run) => run.release),
        counts(its, (run) => run.user),
      ]);
      expect(Object.fromEntries(days.flatMap((date, at) => (trend[at] > 0 ? [[date, trend[at]]] : [])))).toEqual(
        counts(its, ({ quarter }) => day.format(START + quarter * QUARTER_MS)),
      );
    }
  }
}

test("figures agree with the runs after late spans, deletion, repricing and reindexing, in odd zones", async () => {
  const price = {};
  async function setPrice(model: string, input: number) {
    await must(admin.send("PUT", "/api/prices", { model, input, output: 0 }));
    price[model] = input;
  }
  await setPrice("own-1", 1);
  await setPrice("own-2", 2);

  const property = fc.asyncProperty(fc.array(plan, { minLength: 8, maxLength: 20 }), async (plans) => {
    const project = await admin.add("project");
    const key = await admin.key(project);
    const runs = plans.map((each) => ({ ...each, id: newTraceId() }));
    await exportSpans(key, ...runs.flatMap((run) => spansOf(run, false)));
    await site.pass(600);
    await exportSpans(key, ...runs.flatMap((run) => spansOf(run, true)));
    await site.pass(600);
    await expectAgreement(project, runs, price);

    for (const { id } of runs.filter(({ isDeleted }) => isDeleted))
      await must(admin.send("POST", "/api/storage/delete", { by: "run", project, value: id }));
    const left = runs.filter(({ isDeleted }) => !isDeleted);
    await setPrice("own-2", price["own-2"] + 1);
    await expectAgreement(project, left, price);

    await site.ok(["reindex"]);
    await expectAgreement(project, left, price);
  });
  await fc.assert(property, { seed: 17, numRuns: 4, endOnFailure: true });
});
