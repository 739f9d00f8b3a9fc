import clsx from "clsx";
import type { ReactElement } from "react";
import { DOUBT_WORDS, isOfCost, type Doubt } from "@/lib/outline/doubts";
import type { RunView } from "@/lib/reader/run-view";

export function statusDoubtOf({ unreported }: Pick<RunView, "unreported">): Doubt | undefined {
  return unreported?.find((doubt) => !isOfCost(doubt));
}

/** Stands beside a status or a cost that depends on something which the run's client did not report. */
export function DoubtNote({ doubt }: { doubt: Doubt }): ReactElement {
  return (
    <span
      title={DOUBT_WORDS[doubt].meaning}
      className={clsx("font-normal normal-nums", isOfCost(doubt) ? "text-faint" : "text-warn")}
    >
      ({DOUBT_WORDS[doubt].label})
    </span>
  );
}
