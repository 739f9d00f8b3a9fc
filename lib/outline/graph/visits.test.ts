import { expect, test } from "vitest";
import { nodeOfId } from "./node-id";
import { edgesOf, visitsOf } from "./visits";

const pathOf = ({ name, within }) => (within ? `${pathOf(within)}/${name}` : name);

/** A graph whose nodes run in turn. A node is its name, or `[name, nodes of its subgraph, that graph's name]`. */
function graph(nodes, name = "LangGraph", parentId = null, round = null) {
  const id = `${parentId}.graph`;
  const step = { kind: "chain", called: null, failed: false, position: 0, start: 0, end: 9 };
  return [
    { ...step, id, parentId, name, round },
    ...nodes.flatMap((node, at) => {
      const [name, inner, graphName] = typeof node === "string" ? [node] : node;
      const own = { ...step, id: `${id}.${at}`, parentId: id, name, round: at + 1, start: at, end: at + 1 };
      // What runs in a node under the node's name has its round too.
      return [own, ...(inner ? graph(inner, graphName, own.id, graphName === name ? own.round : null) : [])];
    }),
  ];
}

function arrows(nodes) {
  return edgesOf(visitsOf(graph(nodes), "run"))
    .map(({ from, to, kind }) => `${pathOf(nodeOfId(from))} ${kind} ${pathOf(nodeOfId(to))}`)
    .sort();
}

test.each(["LangGraph", "agent"])("a node of the subgraph %s may have the name of the node around it", (name) => {
  expect(arrows([["agent", ["agent", "tools", "agent"], name]])).toEqual([
    "agent calls agent/agent",
    "agent/agent next agent/tools",
    "agent/tools next agent/agent",
    "run calls agent",
  ]);
});

test("two teams' subgraphs of one name make no loop between them", () => {
  const drawn = arrows([
    ["red", [["writer", ["draft", "polish"]]]],
    ["blue", [["writer", ["polish", "draft"]]]],
  ]);
  expect(drawn.filter((arrow) => /draft.*polish|polish.*draft/.test(arrow))).toEqual([
    "blue/writer/polish next blue/writer/draft",
    "red/writer/draft next red/writer/polish",
  ]);
});

test("a graph that calls itself is drawn the same at any depth", () => {
  const nested = (depth) => ["plan", depth === 0 ? "again" : ["again", nested(depth - 1)]];
  expect(arrows(nested(9))).toEqual([
    "again calls again/plan",
    "again/again calls again/plan",
    "again/plan next again/again",
    "plan next again",
    "run calls plan",
  ]);
});

test("a long session's turns are the run itself, and leave room for its tools", () => {
  const step = { called: null, failed: false, position: 0, start: 0, end: 1 };
  const steps = Array.from({ length: 100 }, (_, at) => [
    { ...step, id: `turn-${at}`, parentId: null, kind: "agent", name: `Turn ${at + 1}` },
    { ...step, id: `tool-${at}`, parentId: `turn-${at}`, kind: "tool", name: at < 99 ? "Read" : "Edit" },
  ]).flat();
  expect(edgesOf(visitsOf(steps, "claude-code"))).toMatchObject([
    { from: "run:claude-code", to: "tool:Read", count: 99 },
    { from: "run:claude-code", to: "tool:Edit", count: 1 },
  ]);
});

/** Each step is its name, parent, round, start and end, and whether it says that it is a task. */
function arrowsBetween(...rows) {
  const base = { kind: "chain", called: null, failed: false, position: 0 };
  const steps = [["root", null, null, 0, 9000], ...rows].map(([name, parentId, round, start, end, isTask]) => {
    return { ...base, id: name, name, parentId, round, start, end, isTask };
  });
  return edgesOf(visitsOf(steps, "run")).map(
    ({ from, to, kind }) => `${nodeOfId(from).name} ${kind} ${nodeOfId(to).name}`,
  );
}

test.each([
  ["inside it, as in Python", "main", false],
  ["beside it, as in JavaScript", "root", true],
])("a node's tasks are drawn by their times when reported %s", (_, parent, isTask) => {
  const task = (name, start, end) => [name, parent, 2, start, end, isTask];
  const tasks = [task("plan", 10, 20), task("left", 20, 40), task("right", 21, 30), task("join", 40, 50)];
  expect(arrowsBetween(["main", "root", 2, 0, 60], ...tasks, ["after", "root", 3, 60, 70])).toEqual([
    "run calls main",
    "main calls plan",
    "plan next left",
    "plan next right",
    "left next join",
    "right next join",
    "main next after",
  ]);
});

test("a task beside two nodes is given to neither", () => {
  const drawn = arrowsBetween(["a", "root", 1, 0, 60], ["b", "root", 1, 1, 60], ["task", "root", 1, 5, 9, true]);
  expect(drawn).toEqual(["run calls a", "run calls b", "run calls task"]);
});

test("steps that overlap only by a rounded start are drawn in turn", () => {
  const drawn = arrowsBetween(["a", "root", null, 0, 500.4], ["b", "root", null, 500, 900]);
  expect(drawn).toEqual(["run calls a", "a next b"]);
});
