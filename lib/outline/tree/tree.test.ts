import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parseJson } from "../../json/parse";
import { callsIn } from "../graph/calls";
import { contextSizesOf, thinned } from "./context";
import { failureOrigin } from "./failure";
import { Outline } from "./outline";
import { pastIdle, scoreOf, textAt, treeAt } from "./playback";
import { isRepeatedCall } from "./repeated-call";
import { rowsOf } from "./rows";
import { labelOf } from "./step";
import { Transcriber, withoutResent } from "./transcript";
import { treeOf } from "./tree";

const at = (seconds) => new Date(seconds * 1000).toISOString();
const event = (type, seconds, data) => ({ type: "event", event: type, time: at(seconds), data });
const ended = (type, id, parent, from, to, data = {}) =>
  event(type, to, { span_id: id, parent_span_id: parent, started_at: at(from), ...data });
const span = (id, parent, from, to, data) => ended("span_recorded", id, parent, from, to, { name: id, ...data });
const call = (id, parent, from, to, tokens) =>
  ended("model_called", id, parent, from, to, { model: id, input_tokens: tokens });
const failure = (id, parent, from, to, error) => span(id, parent, from, to, { status: "ERROR", error });

function outlineOf(items) {
  const outline = new Outline();
  items.forEach((item, index) => outline.add({ n: index + 1, ...item }));
  return outline;
}
const grown = (...items) => treeOf(outlineOf(items));

function recorded(run, level) {
  const lines = readFileSync(`fixtures/evidence/feeds/${run}.${level}.jsonl`, "utf8").trim().split("\n");
  return treeOf(outlineOf(lines.map((line) => parseJson(line))));
}

function drawn(tree, options = {}) {
  const rows = rowsOf(tree, { plumbing: false, collapsed: new Set(), matches: null, chosen: null, ...options });
  return rows.map(({ node, depth }) => " ".repeat(depth) + labelOf(node.step));
}

describe("the tree", () => {
  test("is the same in any order of arrival, with every step once, whatever the parents", () => {
    const steps = fc.array(fc.record({ parent: fc.option(fc.nat(14)), tokens: fc.option(fc.nat(99)) }), {
      minLength: 1,
      maxLength: 12,
    });
    const runs = steps.chain((list) => {
      const items = list.flatMap(({ parent, tokens }, id) => {
        const end = call(`s${id}`, parent === null ? null : `s${parent}`, id, id + 5, tokens);
        return [event("step_started", id, { span_id: `s${id}` }), end];
      });
      return fc.tuple(fc.constant(items), fc.shuffledSubarray(items, { minLength: items.length }));
    });
    const shape = ({ nodes }) =>
      Object.fromEntries(
        nodes.map(({ step, parent, start, end, sums }) => [step.id, [step.name, parent?.step.id, start, end, sums]]),
      );
    fc.assert(
      fc.property(runs, ([items, shuffled]) => {
        const tree = grown(...items);
        expect(shape(grown(...shuffled))).toEqual(shape(tree));
        expect(tree.nodes.filter(({ step }) => step.kind !== "missing")).toHaveLength(items.length / 2);
      }),
      { seed: 7, numRuns: 300 },
    );
  });

  test("keeps orphans under a stand-in until their parent arrives", () => {
    expect(drawn(grown(span("child", "late", 1, 2)))).toEqual(["Missing parent", " child"]);
    expect(drawn(grown(span("child", "late", 1, 2), span("late", null, 0, 3)))).toEqual(["late", " child"]);
  });

  test("counts only the innermost of nested calls, and leaves unknown tokens unknown", () => {
    const outline = outlineOf([
      call("outer", null, 0, 9, 100),
      call("a", "outer", 1, 2, 30),
      call("b", "outer", 3, 4, 5),
    ]);
    expect(treeOf(outline, new Map([[1, [0.5, false]]])).sums).toMatchObject({
      input: 35,
      output: null,
      cost: 0.5,
      unpriced: true,
    });
  });

  test("has only a lower bound for the cost above a call that never ended, once the run has stopped", () => {
    const open = event("step_started", 2, { span_id: "b", parent_span_id: "top", model: "b" });
    const outline = outlineOf([call("a", "top", 0, 1, 30), open, span("top", null, 0, 3)]);
    const sums = (hasStopped) => treeOf(outline, new Map([[0, [0.5, false]]]), hasStopped).sums;
    expect([sums(false), sums(true)]).toMatchObject([
      { cost: 0.5, unpriced: false },
      { cost: 0.5, unpriced: true },
    ]);
  });

  test("has only a lower bound for the cost of a call that dearer rates may apply to", () => {
    const outline = outlineOf([call("a", "top", 0, 1, 30), span("top", null, 0, 3)]);
    expect(treeOf(outline, new Map([[0, [0.5, true]]])).sums).toMatchObject({ cost: 0.5, unpriced: true });
  });

  test("survives nesting deeper than the call stack", () => {
    const chain = Array.from({ length: 30_000 }, (_, id) => span(`s${id}`, id ? `s${id - 1}` : null, id, id + 1));
    const rows = rowsOf(treeOf(outlineOf(chain)), {
      plumbing: false,
      collapsed: new Set(),
      matches: null,
      chosen: null,
    });
    expect(rows.at(-1).depth).toBe(29_999);
  });

  test("shows a provrun run with the same calls at every level, and tokens only from usage up", () => {
    const [names, bodies] = ["names", "bodies"].map((level) => recorded("run-20261112T153618Z-1a0db3b6", level));
    expect(drawn(names)).toEqual(drawn(bodies));
    expect(
      drawn(names)
        .filter((row) => row.startsWith("  "))
        .map((row) => row.trim()),
    ).toEqual(["claude-demo-1", "grep_file", "write_file", "claude-demo-1", "add_note", "claude-demo-1", "web_lookup"]);
    expect([names.sums.input, bodies.sums.input, bodies.sums.output]).toEqual([null, 2976, 855]);
  });

  test("gives each stream its own text, also before its step is known", () => {
    const text = (id, piece, more) => ({ type: "text", span_id: id, text: piece, ...more });
    const { steps } = outlineOf([
      event("step_started", 0, { span_id: "a" }),
      text("a", "He"),
      text("b", "Wro"),
      text("a", "llo"),
      call("b", null, 0, 1),
      text("b", "Right", { replace: true }),
    ]);
    expect([steps.get("a").text, steps.get("b").text]).toEqual(["Hello", "Right"]);
  });
});

describe("the rows", () => {
  const tree = grown(
    span("root", null, 0, 9),
    span("noise", "root", 1, 5, { runglass: { kind: "plumbing" } }),
    call("m", "noise", 2, 3),
    span("last", "root", 6, 7),
  );

  test("fold plumbing away and lift its children", () => {
    expect(drawn(tree)).toEqual(["root", " m", " last"]);
    expect(drawn(tree, { plumbing: true })).toEqual(["root", " noise", "  m", " last"]);
  });

  test("fold LangGraph's router, but not a tool of the same name", () => {
    const named = (id, kind) => span(id, "root", 1, 2, { runglass: { kind, name: "tools_condition" } });
    const graph = grown(span("root", null, 0, 3), named("a", "chain"), named("b", "tool"));
    expect(drawn(graph)).toEqual(["root", " tools_condition"]);
    expect(drawn(graph, { plumbing: true })).toHaveLength(3);
  });

  test("hide what is under a collapsed step, and keep the ancestors of a match", () => {
    expect(drawn(tree, { plumbing: true, collapsed: new Set(["noise"]) })).toEqual(["root", " noise", " last"]);
    expect(drawn(tree, { collapsed: new Set(["root"]) })).toEqual(["root"]);
    expect(drawn(tree, { matches: ({ step }) => step.kind === "model" })).toEqual(["root", " m"]);
  });
});

describe("the origin of a failure", () => {
  test("is the innermost step of the failure that the run did not get over", () => {
    const tree = grown(
      failure("root", null, 0, 9, "Boom"),
      failure("retried", "root", 1, 2, "Busy"),
      call("m", "root", 3, 4),
      failure("outer", "root", 5, 8, "Boom"),
      failure("inner", "outer", 6, 8, "Boom"),
    );
    expect(failureOrigin(tree).step.id).toBe("inner");
  });

  test("is the first of parallel steps to fail", () => {
    const tree = grown(
      failure("root", null, 0, 9, "Boom"),
      failure("cancelled", "root", 1, 8, "Cancelled"),
      failure("first", "root", 2, 7, "Boom"),
    );
    expect(failureOrigin(tree).step.id).toBe("first");
  });

  test("is not a call that a crash cancelled, also where errors have no words", () => {
    const failed = (kind, error_class) => ({ status: "ERROR", runglass: { kind, error_class } });
    const originAfter = (errorClass) =>
      failureOrigin(
        grown(
          span("root", null, 0, 9, failed("chain", "Error")),
          ended("step_failed", "m", "root", 1, 9, { model: "m", ...failed("model", errorClass) }),
        ),
      ).step.id;
    expect([originAfter("CancelledError"), originAfter("RateLimitError")]).toEqual(["root", "m"]);
  });

  test("is found in a run with no span ids, and at names", () => {
    expect(failureOrigin(recorded("run-20261112T193438Z-644246ca", "names")).step.name).toBe("openai/gpt-demo-mini");
  });
});

describe("playback", () => {
  const outline = outlineOf([
    span("root", null, 0, 100),
    ended("model_called", "m", "root", 1, 5, { input_tokens: 7, streamed: true }),
    { type: "text", span_id: "m", text: "a🙂b" },
    call("late", "root", 90, 95, 3),
  ]);
  const tree = treeOf(outline);

  test("shows steps and totals as they stood", () => {
    const stood = (seconds) => treeAt(tree, seconds * 1000);
    expect(stood(3).nodes.map(({ end }) => end)).toEqual([null, null]);
    expect([3, 5, 100].map((seconds) => stood(seconds).sums.input)).toEqual([null, 7, 10]);
  });

  test("types an answer without cutting a character", () => {
    expect([1, 3, 4, 5].map((seconds) => textAt(outline.steps.get("m"), seconds * 1000))).toEqual([
      "",
      "a",
      "a🙂",
      "a🙂b",
    ]);
  });

  test("plays on to an ending that is reported after the last step, and skips the wait for it", () => {
    const late = grown(span("only", null, 1, 2), event("run_completed", 60, {}));
    expect([late.start, late.end, late.finish]).toEqual([1000, 2000, 60_000]);
    expect(pastIdle(scoreOf(late), 2000)).toBe(59_000);
  });

  test("skips a wait but not typing", () => {
    expect([2000, 6000].map((moment) => pastIdle(scoreOf(tree), moment))).toEqual([2000, 89_000]);
  });
});

describe("a transcript", () => {
  const say = (role, text) => ({ role, parts: [{ type: "text", text }] });
  const [brief, yes, sure] = [say("system", "Be brief"), say("user", "yes"), say("assistant", "Sure?")];
  const shown = (transcriber, ...requests) =>
    requests.map((request) => transcriber.next({ request, response: [] }).request);

  test("leaves out resent history, but not words that were said twice, however the history was trimmed", () => {
    const eight = say("user", "8pm");
    const requests = [[brief, yes], [brief, yes, sure, eight], [brief, sure, yes], [yes]];
    expect(shown(new Transcriber([yes], true, false), ...requests)).toEqual([[brief], [eight], [yes], [yes]]);
  });

  test("does not repeat instructions in which only the clock has moved", () => {
    const [nine, later, other] = [
      "It is 09:00:01.5. Be brief",
      "It is 10:15:00.25. Be brief",
      "It is 10:16. Be kind",
    ].map((text) => say("system", text));
    expect(shown(new Transcriber([], false, false), [nine], [later], [other])).toEqual([[nine], [], [other]]);
  });

  test("does not repeat the run's input under any of its calls", () => {
    const classify = say("user", "Classify: yes");
    const requests = [[classify], [say("user", "Book"), sure, yes]];
    expect(shown(new Transcriber([yes], false, false), ...requests)).toEqual([[classify], []]);
  });

  test("drops a message that is sent again for want of a reply, and never the newest", () => {
    const [one, two] = [say("user", "one").parts, say("user", "two").parts];
    expect(withoutResent([one, two], [one])).toEqual([two]);
    expect(withoutResent([one], [one])).toEqual([one]);
    expect(withoutResent([one, two], [])).toEqual([one, two]);
  });
});

describe("the context by call", () => {
  const read = (index, input, cached) =>
    ended("model_called", `c${index}`, null, index, index + 1, {
      model: "small-1",
      input_tokens: input,
      runglass: { cache_read_tokens: cached },
    });

  test("keeps a miss of the cache in sight when one bar stands for several calls", () => {
    const calls = Array.from({ length: 12 }, (_, index) => read(index, 1000 + 10 * index, index === 4 ? 0 : 900));
    expect(thinned(contextSizesOf(grown(...calls)), 3).map(({ call }) => call)).toEqual([4, 5, 12]);
  });

  test("tells a cache that was not reported from one that missed", () => {
    expect(contextSizesOf(grown(read(0, 10), read(1, 10, 0))).map(({ cached }) => cached)).toEqual([null, 0]);
  });
});

describe.each(["model", "embedding"])("a call of the kind %s that is reported inside another", (kind) => {
  const report = (id, parent, tokens, type = "model_called") =>
    ended(type, id, parent, 0, 1, { model: "small-1", input_tokens: tokens, runglass: { kind } });
  const standing = (...items) => grown(...items).nodes.flatMap((node) => (isRepeatedCall(node) ? [] : [node.step.id]));

  test.each([
    ["both have counts", 10, 10, "inner"],
    ["only the inner has counts", undefined, 10, "inner"],
    ["only the outer has counts", 10, undefined, "outer"],
    ["the level shows no counts", undefined, undefined, "inner"],
  ])("is one call where %s", (_, outer, inner, id) => {
    expect(standing(report("inner", "outer", inner), report("outer", null, outer))).toEqual([id]);
  });

  test.each([
    ["chain", ["between", "inner"]],
    ["tool", ["outer", "between", "inner"]],
    ["agent", ["outer", "between", "inner"]],
  ])("is counted alike with and without counts, where a step of the kind %s is between them", (between, ids) => {
    const step = span("between", "outer", 0, 1, { runglass: { kind: between } });
    for (const tokens of [10, undefined])
      expect(standing(report("inner", "between", tokens), step, report("outer", null, tokens))).toEqual(ids);
  });

  test("is one call where both failed", () => {
    const failed = (id, parent) => report(id, parent, undefined, "step_failed");
    expect(standing(failed("inner", "outer"), failed("outer", null))).toHaveLength(1);
  });
});

test("a root that only borrowed its failure has not failed once the run has completed", () => {
  const root = span("turn", null, 0, 9, { status: "ERROR", runglass: { client: "openinference-vercel" } });
  const failures = (ending) => grown(root, event(ending, 9, {})).sums.failures;
  expect([failures("run_completed"), failures("run_failed")]).toEqual([0, 1]);
});

test("an embedding inside a chat call is a second call, with tokens of its own", () => {
  const lookup = ended("model_called", "e", "chat", 1, 2, { input_tokens: 7, runglass: { kind: "embedding" } });
  const { nodes, sums } = grown(lookup, call("chat", null, 0, 9, 900));
  expect([sums.input, nodes.filter(isRepeatedCall)]).toEqual([907, []]);
  const steps = nodes.map(({ step, parent }) => ({ ...step, parentId: parent?.step.id ?? null, called: step.id }));
  expect(callsIn(steps).map(({ name }) => name)).toEqual(["chat", "e"]);
});

test("a report with the very times of the call around it does not rename that call", () => {
  const report = (id, parentId, called, end) => ({ id, parentId, called, kind: "model", start: 0, end });
  const names = (end) =>
    callsIn([report("a", null, "small-1-0601", 5), report("b", "a", "small-1", end)]).map(({ name }) => name);
  expect([names(5), names(4)]).toEqual([["small-1-0601"], ["small-1"]]);
});
