// The rows of each group that a run counts in, as one level sees the run.
import { groupBy } from "../../json/group-by";
import { reaches, type Level } from "../../levels/level";
import { callsIn, type Call } from "../../outline/graph/calls";
import { nodeId } from "../../outline/graph/node-id";
import { durationOf, walkDown, type Shape } from "../../outline/graph/shape";
import { edgeId, edgesOf, visitsOf } from "../../outline/graph/visits";
import type { Summary } from "../../outline/summary";
import { costDoubtsOf, costOf, totalOf, type ModelTotals } from "../../outline/totals";
import { isOpenCall } from "../../outline/tree/step";
import { calledAt, type Called } from "../names";
import { Durations } from "./durations";
import { NO_SPEND, type Calls, type Spend } from "./figures";
import { NO_NAME, type Group } from "./kinds";
import type { CountedStep } from "./run-steps";

// A larger figure is a client's mistake, and taking it away again would take its neighbours' digits with it.
const MAX_TOKENS = 1e11;
const MAX_COST = 1e14;
const MAX_EDGES = 200;

/** A run counts in a row with all of its spend, unless this gives a part. */
export type Membership<Kind = Group> = [kind: Kind, name: string, spend?: Spend | null, calls?: Calls, scored?: string];

type Timed = Pick<Shape, "start" | "end" | "failed" | "isCancelled">;

function countable(value: number | null, max: number): number | null {
  return value !== null && value >= 0 && value <= max ? Math.round(value) : null;
}

export function spendOf(totals: readonly ModelTotals[], hasLost: boolean): Spend {
  const { usd, isPartial } = costOf(totals);
  const cost = countable(usd === null ? null : usd * 1e9, MAX_COST);
  const spend: Spend = [
    countable(totalOf(totals, "input"), MAX_TOKENS),
    countable(totalOf(totals, "output"), MAX_TOKENS),
    cost,
    isPartial || hasLost || (cost === null && totals.some(({ calls }) => calls > 0)),
  ];
  if (costDoubtsOf(totals).length > 0) spend[4] = true;
  return spend;
}

function callsOf(steps: readonly Timed[]): Calls {
  const durations = new Durations();
  for (const ms of steps.map(durationOf)) if (ms !== null) durations.count(ms);
  return [steps.length, steps.filter(({ failed, isCancelled }) => failed && !isCancelled).length, durations.toStored()];
}

function calledRows(
  role: Called,
  { hasLost }: RunAsNode,
  summary: Summary,
  calls: readonly Call<CountedStep>[],
  level: Level,
): Membership[] {
  const { names, hasUnnamed } = calledAt(summary, role, level);
  const rowOf = (name: string | null): string => (name !== null && names.includes(name) ? name : NO_NAME);
  const hasUsage = reaches(level, "usage");
  const made = groupBy(
    calls.filter((call) => call.role === role && !(hasUsage && call.step.isDuplicate)),
    ({ name }) => rowOf(name),
  );
  const spent = groupBy(role === "model" ? summary.totals.filter(({ calls }) => calls > 0) : [], ({ model }) =>
    rowOf(model),
  );
  const hasRest = hasUnnamed || made.has(NO_NAME) || (hasUsage && spent.has(NO_NAME));
  return [...names, ...(hasRest ? [NO_NAME] : [])].map((name) => {
    const steps = (made.get(name) ?? []).map(({ step }) => step);
    const spend = role === "model" ? spendOf(spent.get(name) ?? [], hasLost && steps.some(isOpenCall)) : null;
    return [role, name, spend, callsOf(steps)];
  });
}

interface Cost {
  sum: number | null;
  isPartial: boolean;
}

function addCost(to: Cost, { sum, isPartial }: Cost): Cost {
  if (sum !== null) to.sum = (to.sum ?? 0) + sum;
  to.isPartial ||= isPartial;
  return to;
}

/** Of each step with all below it. */
function costsWithin(steps: readonly CountedStep[], hasLost: boolean): Map<CountedStep, Cost> {
  const costs = new Map<CountedStep, Cost>();
  const pairs: [own: Cost, above: Cost][] = [];
  walkDown<CountedStep, Cost | null>(steps, null, (step, above) => {
    const own = { sum: step.cost ?? null, isPartial: step.isFloor || (hasLost && isOpenCall(step)) };
    costs.set(step, own);
    if (above !== null) pairs.push([own, above]);
    return own;
  });
  for (const [own, above] of pairs.reverse()) addCost(above, own);
  return costs;
}

export interface RunAsNode {
  agent: string | null;
  failed: boolean;
  durationMs: number | null;
  /** See `hasLostCall`. */
  hasLost: boolean;
}

function graphRows(run: RunAsNode, steps: readonly CountedStep[], mayBeHigh: boolean): Membership[] {
  const visits = visitsOf(steps, run.agent);
  const costs = costsWithin(steps, run.hasLost);
  const nodes = Array.from(
    groupBy(visits, ({ node }) => node),
    ([node, own]): Membership => {
      const cost: Cost = { sum: null, isPartial: false };
      for (const { step, isInner } of own) if (!isInner) addCost(cost, costs.get(step) as Cost);
      const spend: Spend = [null, null, countable(cost.sum, MAX_COST), cost.isPartial];
      // Steps do not keep which of them it was.
      if (mayBeHigh && cost.sum !== null) spend[4] = true;
      return ["node", node, spend, callsOf(own.map(({ step }) => step))];
    },
  );
  const edges = edgesOf(visits)
    .slice(0, MAX_EDGES)
    .map((edge): Membership => ["edge", edgeId(edge), NO_SPEND, [edge.count, 0, []]]);
  const whole = callsOf([{ start: 0, end: run.durationMs, failed: run.failed }]);
  return [["node", nodeId("run", run.agent), null, whole], ...nodes, ...edges];
}

/** The rows of some levels that see the same steps and the same agent, each with the levels that it is for. */
export function namedRows(
  run: RunAsNode,
  summary: Summary,
  steps: readonly CountedStep[],
  levels: readonly Level[],
): [row: Membership, levels: readonly Level[]][] {
  const calls = callsIn(steps);
  const calledAtLevel = (level: Level): Membership[] => [
    ...calledRows("model", run, summary, calls, level),
    ...calledRows("tool", run, summary, calls, level),
  ];
  return [
    [["agent", run.agent ?? NO_NAME], levels],
    ...levels.flatMap((level) => calledAtLevel(level).map((row): [Membership, Level[]] => [row, [level]])),
    ...graphRows(run, steps, costDoubtsOf(summary.totals).length > 0).map((row): [Membership, readonly Level[]] => [
      row,
      levels,
    ]),
  ];
}
