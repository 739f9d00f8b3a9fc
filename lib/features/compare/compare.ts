import * as z from "zod";
import { levelOnRun, levelToShow } from "../../access/levels";
import type { Viewer } from "../../access/viewer";
import { database } from "../../db/client";
import { MIB } from "../../errors/limits";
import { bufferOf } from "../../evidence/bytes";
import { sha256 } from "../../evidence/hash";
import { payloadOf } from "../../evidence/payload";
import type { RunName } from "../../evidence/run-id";
import { LEVELS, lowerOf, type Level } from "../../levels/level";
import { align, firstDivergence, type Compared } from "../../outline/compare/align";
import { RUN_DIFFERENCES } from "../../outline/compare/differences";
import { mapSides, mergeSides, NO_SIDES, sidesOf, type Sides } from "../../outline/compare/sides";
import type { Row } from "../../outline/tree/rows";
import { readEvents } from "../../store/log/read-events";
import { detailOf } from "../../reader/get-run";
import { findRunFor, openRun, runNotFound, type OpenedRun } from "../../reader/open-run";
import type { Comparison, StepView } from "../../reader/step-view";
import { openRows, readTree, stepViewOf, type RunTree } from "../../reader/tree";
import { Histories } from "./histories";

const MAX_READ_BYTES = 128 * MIB;
// Passing over a resent history is quick, but not free.
const MAX_SENT_BYTES = 1024 * MIB;

const runName = z
  .string("must be given, as project/id")
  .regex(/^[^/]+\/[^/]+$/, "must be project/id")
  .transform((text) => ({ project: text.slice(0, text.indexOf("/")), id: text.slice(text.indexOf("/") + 1) }));

export const compareQuery = z.object({ left: runName, right: runName, level: z.enum(LEVELS).optional() });

type Side = Compared & RunTree;

/** Hashes stand in for the texts, which would not fit in memory. They never leave the server. */
async function hashSides(
  { row }: OpenedRun,
  { positions }: RunTree,
  rows: readonly Row[],
): Promise<{ sides: Map<string, Sides>; isWhole: boolean }> {
  const owners = new Map(
    rows.flatMap(({ node: { step } }) =>
      step.records.map(({ item, phase }) => [positions.get(item), { step, item, phase }]),
    ),
  );
  const sides = new Map<string, Sides>();
  const [calls, states] = [new Histories("calls"), new Histories("states")];
  const bytes = { sent: 0, folded: 0 };
  for await (const { position, readPayload } of readEvents(await database(), row)) {
    const isWhole = bytes.sent <= MAX_SENT_BYTES && bytes.folded + calls.bytes + states.bytes <= MAX_READ_BYTES;
    if (position >= positions.size || !isWhole) return { sides, isWhole };
    const owner = owners.get(position);
    if (owner === undefined) continue;
    const { step, item, phase } = owner;
    const payload = await readPayload();
    const folded = payload && (step.kind === "model" ? calls : states).fold(bufferOf(payload));
    bytes.sent += payload?.length ?? 0;
    bytes.folded += folded?.length ?? 0;
    const said = sidesOf(payloadOf(folded), phase, step.kind === "model" ? item.data : undefined);
    sides.set(step.id, mergeSides(sides.get(step.id) ?? NO_SIDES, mapSides(said, sha256), phase));
  }
  return { sides, isWhole: true };
}

async function sideOf(run: OpenedRun): Promise<Side> {
  const read = await readTree(run);
  // Plumbing is not compared, and in a graph each piece of it holds the whole state again.
  const rows = openRows(read.tree, false);
  const { sides, isWhole } =
    run.level === "bodies" ? await hashSides(run, read, rows) : { sides: new Map(), isWhole: true };
  return { ...read, rows, sides, truncated: read.truncated || !isWhole };
}

/** What one run does not keep would otherwise count as a difference in every step. */
async function keptByAll(viewer: Viewer, names: readonly RunName[], highest: Level): Promise<Level> {
  const rows = await Promise.all(names.map((name) => findRunFor(viewer, name)));
  return LEVELS.find((level) => level === highest || rows.some(({ storedLevel }) => storedLevel === level)) ?? highest;
}

/** Both runs are cut to the lower level, or a mark of sameness would tell what the other's hidden step says. */
export async function compareRuns(viewer: Viewer, query: z.infer<typeof compareQuery>): Promise<Comparison> {
  const own = lowerOf(await levelOnRun(viewer, query.left), await levelOnRun(viewer, query.right));
  if (own === null) throw runNotFound();
  const level = await keptByAll(viewer, [query.left, query.right], levelToShow(own, query.level));
  const [leftRun, rightRun] = [await openRun(viewer, query.left, level), await openRun(viewer, query.right, level)];
  const [left, right] = [await sideOf(leftRun), await sideOf(rightRun)];

  const [one, other] = [await detailOf(leftRun), await detailOf(rightRun)];
  const pairs = align(left, right);
  const shown = (row: Row | null, { tree }: Side): StepView | null =>
    row && { depth: row.depth, ...stepViewOf(row.node, tree, level) };
  return {
    level,
    left: one,
    right: other,
    run_differences: RUN_DIFFERENCES.filter((key) => one[key] !== other[key]),
    pairs: pairs.map((pair) => ({
      left: shown(pair.left, left),
      right: shown(pair.right, right),
      differences: pair.differences,
    })),
    first_divergence: firstDivergence(pairs),
    truncated: left.truncated || right.truncated,
  };
}
