import type { ReactElement, ReactNode } from "react";
import { Badge } from "@/app/_ui/badge";
import { formatDuration, UNKNOWN } from "@/app/_ui/format";
import { durationOf } from "@/app/_ui/run-words";
import { summaryWords } from "@/app/_ui/score-words";
import { useNow } from "@/app/_ui/use-now";
import type { ScoreSummary } from "@/lib/reader/annotation-views";
import type { RunView } from "@/lib/reader/run-view";

export function Duration({ run }: { run: RunView }): ReactNode {
  const now = useNow(run.status === "running" && run.evidence === "open", 500);
  return formatDuration(durationOf(run, now));
}

/** A phone has no other column, so the duration goes under the time. */
export function Began({ run, children }: { run: RunView; children: ReactNode }): ReactElement {
  return (
    <>
      {children}
      <p className="text-faint sm:hidden">
        <Duration run={run} />
      </p>
    </>
  );
}

/** The first of some names, and how many more there are. */
export function Several({ names, show }: { names: readonly string[]; show?: (name: string) => ReactNode }): ReactNode {
  const [first, ...others] = names;
  if (first === undefined) return UNKNOWN;
  return (
    <span className="flex gap-1.5">
      <span className="truncate">{show?.(first) ?? first}</span>
      {others.length > 0 && (
        <Badge title={others.join(", ")} className="relative">
          +{others.length}
        </Badge>
      )}
    </span>
  );
}

export function Scores({ scores }: { scores: readonly ScoreSummary[] }): ReactNode {
  if (scores.length === 0) return UNKNOWN;
  return (
    <span
      title={scores.map((score) => `${score.name}: ${summaryWords(score)}`).join("\n")}
      className="flex gap-1 overflow-hidden"
    >
      {scores.map((score) => (
        <Badge key={score.name} tone={score.type !== "boolean" ? "neutral" : score.mean === 1 ? "good" : "bad"}>
          <span className="max-w-24 truncate font-normal">{score.name}</span> {summaryWords(score)}
        </Badge>
      ))}
    </span>
  );
}
