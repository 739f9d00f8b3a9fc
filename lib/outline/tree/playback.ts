import type { Step } from "./step";
import { NO_SUMS } from "./sums";
import { sumNodes, type Tree, type TreeNode } from "./tree";

/** How much of an idle stretch is still played, so that the reader sees that there was a wait. */
const IDLE_MS = 1000;

export interface Score {
  /** Every moment at which a step begins or ends, or the run does, in order. */
  beats: Float64Array;
  /** When answers were being typed. */
  typing: [from: number, to: number][];
}

function typingOf({ step, start, end }: TreeNode): [number, number] | null {
  if (!step.streamed || step.text === "" || end === null) return null;
  return [Math.min(end, start + (step.firstTokenMs ?? 0)), end];
}

export function scoreOf({ nodes, finish }: Tree): Score {
  const beats = new Set([finish]);
  for (const { start, end } of nodes) beats.add(start).add(end ?? start);
  return { beats: Float64Array.from(beats).sort(), typing: nodes.map(typingOf).filter((span) => span !== null) };
}

export function beatAtOrBefore({ beats }: Score, moment: number): number | undefined {
  return beats.findLast((beat) => beat <= moment);
}

export function beatBefore({ beats }: Score, moment: number): number | undefined {
  return beats.findLast((beat) => beat < moment);
}

export function beatAfter({ beats }: Score, moment: number): number | undefined {
  return beats.find((beat) => beat > moment);
}

/** The moment to go on from: the same one, or the end of the stretch in which nothing begins, ends or is typed. */
export function pastIdle(score: Score, moment: number): number {
  let next = beatAfter(score, moment) ?? moment;
  for (const [from, to] of score.typing) if (to > moment) next = Math.min(next, from);
  return Math.max(moment, next - IDLE_MS);
}

/** The tree as it stood: later steps are left out, and those under way are running and have counted nothing. */
export function treeAt(tree: Tree, moment: number): Tree {
  const copies = new Map<TreeNode | null, TreeNode>();
  for (const node of tree.nodes) {
    const parent = copies.get(node.parent) ?? null;
    if (node.start > moment || (node.parent !== null && parent === null)) continue;
    const end = node.end !== null && node.end <= moment ? node.end : null;
    const own = end === null ? NO_SUMS : node.own;
    const copy = { step: node.step, parent, children: [], start: node.start, end, own, sums: own };
    parent?.children.push(copy);
    copies.set(node, copy);
  }
  const nodes = [...copies.values()];
  return { ...tree, nodes, sums: sumNodes(nodes) };
}

/** A step's answer as it stood. Pieces carry no times, so a streamed answer is typed at an even pace. */
export function textAt(step: Step, moment: number | null): string {
  if (moment === null || step.end === null || moment >= step.end) return step.text;
  const from = (step.start ?? step.end) + (step.firstTokenMs ?? 0);
  if (!step.streamed || moment <= from) return "";
  const typed = step.text.slice(0, Math.floor((step.text.length * (moment - from)) / (step.end - from)));
  return wholeCharacters(typed);
}

/** Drops the first half of a character whose second half was cut off, or is yet to come. */
export function wholeCharacters(text: string): string {
  return /[\ud800-\udbff]/.test(text.at(-1) ?? "") ? text.slice(0, -1) : text;
}
