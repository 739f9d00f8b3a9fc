// Langfuse's batch exports tell a score up to three times: as a row of its own, in a column of its observation, and
// in a column of its trace, where it may be part of a mean. Only the row has an id.
import type { ScoreItem } from "../item";

type Value = ScoreItem["value"];

const SAME_MEAN = 1e-6;

/** A column has a boolean as a word, or as a number. */
const plain = (value: Value): Value => (/^(?:true|false)$/i.test(`${value}`) ? Number(/^t/i.test(`${value}`)) : value);

/** Whether a column's value only repeats scores that were told more exactly. */
function repeats({ step, value }: ScoreItem, told: readonly ScoreItem[]): boolean {
  const values = told.filter((other) => !step || other.step === step).map((other) => plain(other.value));
  const mean = values.reduce((sum: number, each) => sum + Number(each), 0) / values.length;
  return values.includes(plain(value)) || Math.abs(mean - Number(plain(value))) < SAME_MEAN;
}

export class RepeatedScores {
  private readonly byName = new Map<string, Record<"rows" | "columns", ScoreItem[]>>();

  noteRow({ comment: _, ...score }: ScoreItem): void {
    this.groupOf(score).rows.push(score);
  }

  holdColumn(score: ScoreItem): void {
    this.groupOf(score).columns.push(score);
  }

  /** The columns' values that nothing else has told. */
  *release(): Generator<ScoreItem> {
    for (const { rows, columns } of this.byName.values()) {
      const ofSteps = columns.filter((score) => score.step && !repeats(score, rows));
      const told = [...rows, ...ofSteps];
      yield* ofSteps;
      yield* columns.filter((score) => !score.step && !repeats(score, told));
    }
    this.byName.clear();
  }

  private groupOf({ runId, name }: ScoreItem): Record<"rows" | "columns", ScoreItem[]> {
    const key = `${runId} ${name}`;
    const group = this.byName.get(key) ?? { rows: [], columns: [] };
    this.byName.set(key, group);
    return group;
  }
}
