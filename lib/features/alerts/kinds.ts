// Pure, so that the page offers what the server takes.
import type { Level } from "../../levels/level";

export const ALERT_KINDS = ["new_problem", "failure_rate", "daily_cost", "waiting", "stalled", "view"] as const;

export type AlertKind = (typeof ALERT_KINDS)[number];

/** A failure rate is that of the latest runs to end, once there are enough to tell. */
export const RATE_RUNS = { latest: 100, fewest: 10 };

interface KindRules {
  title: string;
  /** That a message is sent at all tells this much. */
  needs: Level;
  /** After a message, what else is noticed waits this long, and goes in one. */
  quietSeconds: number;
}

export const KINDS: Readonly<Record<AlertKind, KindRules>> = {
  new_problem: { title: "A problem is new or has returned", needs: "names", quietSeconds: 8 },
  failure_rate: { title: "The failure rate passes a limit", needs: "names", quietSeconds: 60 },
  daily_cost: { title: "A day's cost passes a limit", needs: "usage", quietSeconds: 60 },
  waiting: { title: "A run waits for approval", needs: "names", quietSeconds: 60 },
  stalled: { title: "A run has stalled", needs: "names", quietSeconds: 300 },
  view: { title: "A run matches a saved view", needs: "names", quietSeconds: 300 },
};
