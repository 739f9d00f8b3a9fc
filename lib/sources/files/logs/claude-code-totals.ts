// Claude Code logs its own running total of tokens, which also has the calls that it logs nowhere else.
import { asFinite, asObject } from "../../../json/value";
import type { Micros } from "../../fact";
import { countOf } from "../../fields";
import type { Fields } from "../item";

const INPUT_COUNTS = ["inputTokens", "cacheReadInputTokens", "cacheCreationInputTokens"];

export class ReportedTotals {
  /** By when the count began, since a session that was killed counts from nothing when it is resumed. */
  private readonly inputs = new Map<Micros, number>();

  read({ startTime, modelUsage }: Fields): void {
    const counts = Object.values(asObject(modelUsage)).flatMap((usage) =>
      INPUT_COUNTS.map((key) => countOf(asObject(usage)[key]) ?? 0),
    );
    this.inputs.set(
      (asFinite(startTime) ?? 0) * 1000,
      counts.reduce((sum, count) => sum + count, 0),
    );
  }

  /** The input tokens of the counts that began after a time. */
  inputAfter(time: Micros): number {
    return [...this.inputs].reduce((sum, [beganAt, input]) => sum + (beganAt > time ? input : 0), 0);
  }
}
