// Langfuse's exports tell a score as a row of its own, and again in a column of its observation and of its trace.
import { asArray, asFinite, asString } from "../../../json/value";
import { labelTextOf, malformed, wordOf } from "../../fields";
import { usableId } from "../ids";
import type { Fields, ScoreItem } from "../item";
import { decoded, OWN_COLUMNS } from "./langfuse-rows";
import { numberOfCell } from "./table";

function valueOf({ dataType, value, stringValue }: Fields): ScoreItem["value"] | undefined {
  if (dataType === "NUMERIC")
    return typeof value === "string" ? numberOfCell(value.trim(), "value", "amount") : (asFinite(value) ?? undefined);
  if (dataType !== "BOOLEAN") return wordOf(stringValue) ?? wordOf(value);
  const text = wordOf(stringValue) ?? labelTextOf(value);
  if (typeof value === "boolean") return value;
  return text === undefined ? undefined : /^true$/i.test(text) || Number(`${value}`.replace(",", ".")) === 1;
}

/** A download lists other things among its scores, such as corrections, which have no value. */
export function isWholeScore(row: Fields): boolean {
  return Boolean(row.traceId) && wordOf(row.name) !== undefined && valueOf(row) !== undefined;
}

export function exportedScoreOf(row: Fields): ScoreItem {
  const { observationId } = row;
  const [name, value] = [wordOf(row.name), valueOf(row)];
  if (name === undefined || value === undefined) throw malformed("It is a score without a name or a value.");
  const stepId = observationId ? usableId(observationId, "observationId") : undefined;
  const about = { runId: usableId(row.traceId, "traceId"), step: stepId, name, value };
  const id = labelTextOf(row.id) ?? `${stepId} 0 ${name}`;
  return { phase: "score", ...about, id, comment: asString(row.comment) };
}

/** In a batch export each score's name is a column, which lists its values. */
export function columnScoresOf(row: Fields, runId: string, step?: string): ScoreItem[] {
  const summary = step === undefined ? "run" : "step";
  return Object.entries(row).flatMap(([name, cell]) =>
    asArray(OWN_COLUMNS.has(name) ? null : decoded(cell)).flatMap((given, index): ScoreItem[] => {
      const value = typeof given === "boolean" ? given : (asFinite(given) ?? wordOf(given));
      return value === undefined
        ? []
        : [{ phase: "score", runId, step, id: `${step} ${index} ${name}`, name, value, summary }];
    }),
  );
}

/** The scores of one trace in an export of events, which lists the trace's own again on each of its observations. */
export class EventScores {
  private readonly bySteps = new Map<string, ScoreItem[]>();

  add(step: string, scores: ScoreItem[]): void {
    this.bySteps.set(step, scores);
  }

  /** A value that every observation has is the trace's. */
  *sorted(): Generator<ScoreItem> {
    const lists = [...this.bySteps.values()];
    const summary = lists.length > 1 ? "inferred" : "either";
    const counts = new Map<string, number>();
    for (const score of [...(lists[0] ?? [])].reverse()) {
      const places = lists.map((list) =>
        list.findLastIndex((each) => each.name === score.name && each.value === score.value),
      );
      if (places.includes(-1)) continue;
      lists.forEach((list, index) => list.splice(places[index] ?? 0, 1));
      const index = counts.get(score.name) ?? 0;
      counts.set(score.name, index + 1);
      yield { ...score, step: undefined, id: `${index} ${score.name}`, summary };
    }
    for (const score of lists.flat()) yield { ...score, summary };
  }
}
