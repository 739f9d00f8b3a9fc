import type { ReactElement, ReactNode } from "react";
import { Badge } from "@/app/_ui/badge";
import { formatDuration, UNKNOWN } from "@/app/_ui/format";
import { CutAtEnd } from "@/app/_ui/one-line";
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
      <span className="truncate">
        <CutAtEnd>{show?.(first) ?? first}</CutAtEnd>
      </span>
      {others.length > 0 && (
        <Badge title={others.join(", ")} className="relative">
          +{others.length}
        </Badge>
      )}
    </span>
  );
}

/** Only a name is ever cut short, since part of a value would read as another value. */
export function Scores({ scores, run }: { scores: readonly ScoreSummary[]; run: RunView }): ReactNode {
  const [first, ...others] = scores;
  if (first === undefined) return UNKNOWN;
  const tone = first.type !== "boolean" ? "neutral" : first.mean === 1 ? "good" : "bad";
  return (
    <span
      title={scores.map((score) => `${score.name}: ${summaryWords(score, run)}`).join("\n")}
      className="relative grid auto-cols-max grid-flow-col grid-cols-[minmax(0,max-content)] gap-1"
    >
      <Badge tone={tone}>
        <span className="truncate font-normal">
          <CutAtEnd>{first.name}</CutAtEnd>
        </span>{" "}
        <span className="max-w-20 shrink-0 truncate">{summaryWords(first, run)}</span>
      </Badge>
      {others.length > 0 && <Badge>+{others.length}</Badge>}
    </span>
  );
}
