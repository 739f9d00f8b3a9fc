import { expect, test } from "vitest";
import { layOut, NODE_SIZE, type Layout } from "./layout";

const arrowsOf = (pairs: string[]) =>
  pairs.map((id) => ({ id, from: id.split(" ")[0] as string, to: id.split(" ")[1] as string }));

const ARROWS = arrowsOf([
  "start classify",
  "classify docs",
  "classify orders",
  "docs retriever",
  "docs agent",
  "orders agent",
  "agent tools",
  "tools track",
  "tools agent",
  "agent review",
  "review tone",
  "tools refund",
  "orders orders",
  "start tools",
]);

const NODES = [...new Set(ARROWS.flatMap(({ from, to }) => [from, to]))];

type Point = { x: number; y: number };

function pointAt(controls: Point[], share: number): Point {
  if (controls.length === 1) return controls[0] as Point;
  const [from, to] = [pointAt(controls.slice(0, -1), share), pointAt(controls.slice(1), share)];
  return { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
}

/** Points along a path of Bézier curves. */
function pointsOn(path: string): Point[] {
  let pen = { x: 0, y: 0 };
  return [...path.matchAll(/([a-z])([^a-z]+)/gi)].flatMap(([, command, text = ""]) => {
    const origin = command === "c" ? pen : { x: 0, y: 0 };
    const given = [...text.matchAll(/(\S+) (\S+)/g)].map(([, x, y]) => ({
      x: origin.x + Number(x),
      y: origin.y + Number(y),
    }));
    const controls = command === "M" ? given : [pen, ...given];
    pen = pointAt(controls, 1);
    return Array.from({ length: 101 }, (_, step) => pointAt(controls, step / 100));
  });
}

function arrowsAt({ edges }: Layout, label: Point): string[] {
  const isNear = ({ x, y }: Point): boolean => Math.hypot(label.x - x, label.y - y) < 7;
  return [...edges].flatMap(([id, { path }]) => (pointsOn(path).some(isNear) ? [id] : []));
}

test("the arrows to tools that agents share pass behind no node", () => {
  const [agents, tools] = [
    ["sales", "support", "triage"],
    ["find", "price"],
  ];
  const arrows = agents.flatMap((from) => tools.map((to) => ({ id: `${from} ${to}`, from, to })));
  const { nodes, edges } = layOut([...agents, ...tools], arrows, 5000);
  const isBehind = ({ x, y }: Point): boolean =>
    [...nodes.values()].some(
      (node) => Math.abs(node.x - x) < NODE_SIZE.width / 2 - 1 && Math.abs(node.y - y) < NODE_SIZE.height / 2 - 1,
    );
  expect([...edges].filter(([, { path }]) => pointsOn(path).some(isBehind))).toEqual([]);
});

test.for([undefined, 5000])("a count lies on its own arrow and no other, with room for %s", (room) => {
  for (const first of [0, 3, 6, 9]) {
    const layout = layOut(NODES, [...ARROWS.slice(first), ...ARROWS.slice(0, first)], room);
    for (const [id, { label }] of layout.edges) expect(arrowsAt(layout, label)).toEqual([id]);
  }
});

test("of two nodes that lead to each other, the one nearer the start comes first", () => {
  const { nodes } = layOut(
    ["tools", "agent", "start"],
    arrowsOf(["tools agent", "agent tools", "start agent"]),
    undefined,
  );
  expect([...nodes].sort(([, one], [, other]) => one.y - other.y).map(([id]) => id)).toEqual([
    "start",
    "agent",
    "tools",
  ]);
});

test("branches that join are drawn without a crossing, in whichever order they come", () => {
  const arrows = arrowsOf([
    "start help",
    "start order",
    "help pages",
    "order find",
    "help answer",
    "order answer",
    "answer tools",
    "tools answer",
    "tools stock",
  ]);
  for (const first of arrows.keys()) {
    const turned = [...arrows.slice(first), ...arrows.slice(0, first)];
    const { nodes } = layOut([...new Set(turned.flatMap(({ from, to }) => [from, to]))], turned, undefined);
    const across = ["pages", "answer", "find"].sort(
      (one, other) => Number(nodes.get(one)?.x) - Number(nodes.get(other)?.x),
    );
    expect(across[1]).toBe("answer");
  }
});

test("a rare way in, as of a resumed run, leaves a loop the usual way round", () => {
  const { nodes } = layOut(NODES, ARROWS, undefined);
  expect(nodes.get("agent")?.y).toBeLessThan(Number(nodes.get("tools")?.y));
});
