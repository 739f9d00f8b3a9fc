import type { ReactElement } from "react";
import { statusDoubtOf } from "@/app/_ui/doubt-note";
import { formatDuration } from "@/app/_ui/format";
import { CutAtEnd } from "@/app/_ui/one-line";
import { durationOf, titleOf } from "@/app/_ui/run-words";
import { StatusMark } from "@/app/_ui/status-mark";
import { useNow } from "@/app/_ui/use-now";
import { useScene } from "../scene";

/** One line, for a player in someone else's page. */
export function CompactHeader({ share }: { share: string }): ReactElement {
  const { run, ticking } = useScene();
  const duration = durationOf(run, useNow(ticking));
  return (
    <div className="flex h-10 shrink-0 items-center gap-2 border-b px-4">
      <StatusMark status={run.status} doubt={statusDoubtOf(run)} iconOnly />
      <h1 className="truncate font-medium">
        <CutAtEnd>{titleOf(run)}</CutAtEnd>
      </h1>
      {duration !== null && (
        <span className="shrink-0 text-xs text-muted tabular-nums">{formatDuration(duration)}</span>
      )}
      <a href={`/s/${share}`} target="_blank" rel="noreferrer" className="link ml-auto shrink-0 pl-2 text-xs">
        Open in full
      </a>
    </div>
  );
}
