"use client";

import { ChevronLeft, ChevronRight } from "lucide-react";
import { useRouter, useSearchParams } from "next/navigation";
import type { ReactElement } from "react";
import { Kbd } from "@/app/_ui/badge";
import { Button, ButtonLink } from "@/app/_ui/button";
import { formatCount } from "@/app/_ui/format";
import { runKey } from "@/app/_ui/paths";
import { reviewPath, useReviewQueue } from "@/app/_ui/review-queue";
import { useKeys } from "@/app/_ui/use-keys";
import type { RunName } from "@/lib/evidence/run-id";
import type { Level } from "@/lib/levels/level";

/** Where this run stands among those under review, and the way to the next. A run that is not shown has no `level`. */
export function ReviewBar({ run }: { run: RunName & { level?: Level } }): ReactElement | null {
  const router = useRouter();
  const queue = useReviewQueue();
  const at = useSearchParams().has("review")
    ? (queue?.runs.findIndex((each) => runKey(each) === runKey(run)) ?? -1)
    : -1;
  const [previous, next] = [queue?.runs[at - 1], queue?.runs[at + 1]];
  const back = previous && ((): void => router.push(reviewPath(previous)));
  const on = (): void => router.push(next ? reviewPath(next) : (queue?.list ?? "/"));
  useKeys(at === -1 ? {} : { "[": back, "]": on }, { repeat: true });
  if (queue === null || at === -1) return null;

  const left = queue.runs.length - at - 1;
  return (
    <nav
      aria-label="Review"
      className="flex h-10 shrink-0 items-center gap-2 border-b bg-accent-soft pr-2 pl-4 text-xs"
    >
      <span role="status" className="tabular-nums">
        <strong className="font-medium">
          {formatCount(at + 1)} of {queue.hasMore && "the first "}
          {formatCount(queue.runs.length)}
        </strong>
        , {left === 0 ? "the last" : `${formatCount(left)} left`}
      </span>
      <span className="ml-4 flex items-center gap-1.5 text-muted max-lg:hidden">
        {run.level && run.level !== "names" && (
          <>
            <Kbd>+</Kbd> good <Kbd>-</Kbd> bad <Kbd>S</Kbd> score
          </>
        )}
        {run.level && (
          <>
            <Kbd>N</Kbd> note
          </>
        )}
        <Kbd>]</Kbd> next
      </span>
      <ButtonLink size="sm" variant="ghost" prefetch={false} href={queue.list} className="ml-auto">
        Stop
      </ButtonLink>
      <Button size="sm" icon={ChevronLeft} aria-label="Previous run" disabled={!back} onClick={back} />
      <Button size="sm" variant="primary" onClick={on}>
        {next ? "Next" : "Finish"} <ChevronRight />
      </Button>
    </nav>
  );
}
