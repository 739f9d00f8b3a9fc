// Exports tell one score several times, and only once with its id. A summary is kept until something more exact accounts
// for it. More scores only ever account for more, so the order of imports makes no difference.
import type { Rows, Tx } from "../../db/client";
import { siteSecrets } from "../../db/site-secrets";
import { inBatches } from "../../db/sql";
import type { Secrets } from "../../site/secrets";
import { SCORE_SUMMARIES, type ScoreItem } from "../../sources/files/item";
import { factOfScore } from "../../sources/score";
import { changeScores, SCORES_AT_ONCE, scoreRowOf, writeScores } from "./store";

const ROUNDING = 1e-6;
const COMPARED = ["step", "name", "type", "number", "label", "comment"] as const;

/** A summary's kind is the front of its id. */
function importedRowOf(secrets: Secrets, project: string, { summary, ...score }: ScoreItem): Rows.Score {
  const row = scoreRowOf(secrets, project, factOfScore(score.runId, score), null);
  return summary === undefined ? row : { ...row, id: `${summary}-${row.id}` };
}

/** -1 for a score itself. */
const vaguenessOf = ({ id }: Rows.Score): number => SCORE_SUMMARIES.findIndex((kind) => id.startsWith(`${kind}-`));

/** A summary may have a boolean as a word. */
function numberOf({ number, label }: Rows.Score): number | null {
  return /^(?:true|false)$/i.test(label ?? "") ? Number(label?.toLowerCase() === "true") : number;
}

/** What some scores could be summed up as. */
class Spread {
  private least = Infinity;
  private greatest = -Infinity;
  /** Null for one that the run does not keep, which may have been any. */
  private readonly labels = new Set<string | null>();

  add(row: Rows.Score): void {
    const value = numberOf(row);
    if (value !== null) [this.least, this.greatest] = [Math.min(this.least, value), Math.max(this.greatest, value)];
    if (row.type !== "number") this.labels.add(row.label);
  }

  /** The mean of some of them lies between the least and the greatest. */
  holds(row: Rows.Score): boolean {
    const value = numberOf(row);
    if (value !== null) return this.least <= value + ROUNDING && this.greatest >= value - ROUNDING;
    return row.label === null ? this.labels.size > 0 : this.labels.has(row.label) || this.labels.has(null);
  }
}

/** Of one run's scores of one name, the summaries of a kind that more exact ones account for. */
function repeatsOfKind(namesakes: readonly Rows.Score[], vagueness: number): Rows.Score[] {
  // Only the summary of a whole run mixes the scores of several steps.
  const isMixed = SCORE_SUMMARIES[vagueness] === "run";
  const spreads = new Map<string | null, Spread>();
  for (const row of namesakes.filter((each) => vaguenessOf(each) < vagueness)) {
    const step = isMixed ? null : row.step;
    const spread = spreads.get(step) ?? new Spread();
    spreads.set(step, spread);
    spread.add(row);
  }
  const isHeld = (row: Rows.Score): boolean =>
    (row.step === null ? [...spreads.values()] : [spreads.get(row.step)]).some((spread) => spread?.holds(row));
  return namesakes.filter((row) => vaguenessOf(row) === vagueness && isHeld(row));
}

function repeatsAmong(rows: readonly Rows.Score[]): Rows.Score[] {
  const byName = new Map<string, Rows.Score[]>();
  const keyOf = ({ runId, name }: Rows.Score): string => `${runId}/${name}`;
  for (const row of rows) if (!byName.get(keyOf(row))?.push(row)) byName.set(keyOf(row), [row]);
  return [...byName.values()].flatMap((namesakes) => SCORE_SUMMARIES.flatMap((_, at) => repeatsOfKind(namesakes, at)));
}

async function writeImported(tx: Tx, project: string, rows: readonly Rows.Score[]): Promise<string[]> {
  const keyed = (some: readonly Rows.Score[]): [string, Rows.Score][] =>
    some.map((row) => [`${row.runId}/${row.id}`, row]);
  const where = { project, runId: { in: rows.map(({ runId }) => runId) }, authorId: null };
  const before = new Map(keyed(await tx.score.findMany({ where })));
  const after = new Map([...before, ...keyed(await writeScores(tx, project, rows))]);
  const repeats = repeatsAmong([...after.values()]);
  for (const some of inBatches(repeats, SCORES_AT_ONCE))
    await tx.score.deleteMany({ where: { project, OR: some.map(({ runId, id }) => ({ runId, id })) } });
  for (const [key] of keyed(repeats)) after.delete(key);

  const isChanged = ([key]: [string, Rows.Score]): boolean =>
    COMPARED.some((field) => before.get(key)?.[field] !== after.get(key)?.[field]);
  return [...before, ...after].filter(isChanged).map(([, { runId }]) => runId);
}

/** Gives the ids of the runs whose scores changed. */
export async function storeImportedScores(project: string, scores: readonly ScoreItem[]): Promise<Set<string>> {
  const changed = new Set<string>();
  const secrets = await siteSecrets();
  for (const batch of inBatches(scores, SCORES_AT_ONCE)) {
    const rows = batch.map((score) => importedRowOf(secrets, project, score));
    const runIds = rows.map(({ runId }) => runId);
    for (const id of await changeScores(project, runIds, (tx) => writeImported(tx, project, rows))) changed.add(id);
  }
  return changed;
}
