// Claude Code logs its own running total of tokens, which also has the calls that it logs nowhere else.
import { asFinite, asObject } from "../../../json/value";
import type { Micros } from "../../fact";
import { countOf } from "../../fields";
import type { Fields } from "../item";

const INPUT_COUNTS = ["inputTokens", "cacheReadInputTokens", "cacheCreationInputTokens"];

export class ReportedTotals {
  /** By when the count began, since a session that was killed counts from nothing when it is resumed. */
  private readonly inputs = new Map<Micros, number>();
  /** The most input tokens that a total has had beyond the log before it. Later calls must not make up for them. */
  excess = 0;
  private total = 0;

  /** A count that began by `copiedUntil` has the calls of a fork's original too. */
  read({ startTime, modelUsage }: Fields, copiedUntil: Micros): void {
    const counts = Object.values(asObject(modelUsage)).flatMap((usage) =>
      INPUT_COUNTS.map((key) => countOf(asObject(usage)[key]) ?? 0),
    );
    this.inputs.set(
      (asFinite(startTime) ?? 0) * 1000,
      counts.reduce((sum, count) => sum + count, 0),
    );
    this.total = [...this.inputs].reduce((sum, [beganAt, input]) => sum + (beganAt > copiedUntil ? input : 0), 0);
  }

  /** Not as soon as a total is read, since a reply that was cut off by the exit is logged after it. */
  compareWith(logged: number): void {
    this.excess = Math.max(this.excess, this.total - logged);
  }
}
