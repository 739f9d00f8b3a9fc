import { useEffect, useMemo, useRef, type ReactElement } from "react";
import { Button } from "@/app/_ui/button";
import { Checkbox } from "@/app/_ui/field";
import { formatCount, plural } from "@/app/_ui/format";
import { invocationsOf } from "@/lib/outline/tree/invocation";
import { Gone } from "../content/gone";
import { LoadFailed } from "@/app/_ui/load-failed";
import { LoadingLines, Withheld } from "../content/absent";
import { FollowButton } from "../follow-button";
import { useScene } from "../scene";
import { useTail } from "../use-tail";
import { OwnRun } from "./own-run";
import { OtherRuns, RunDivider } from "./thread";
import { useExchanges } from "./use-exchanges";
import { useThread } from "./use-thread";

/** The run as a conversation: each turn of the user, the calls that it led to, and what came back. */
export function Transcript(): ReactElement {
  const { run, related, whole, moment, ticking, outline, address, setAddress } = useScene();
  const threadSize = related.thread_before + 1 + related.thread_after;
  const wholeThread = threadSize > 1 && Boolean(address.thread);
  const invocations = useMemo(() => invocationsOf(whole), [whole]);
  const own = useExchanges(invocations);
  const thread = useThread(wholeThread);
  const { before, after } = (wholeThread && thread.value) || {};

  const box = useRef<HTMLDivElement>(null);
  const tail = useTail(box, ticking || moment !== null);
  const isLoading = (outline.events === 0 && run.steps > 0) || (own.loading && own.value === undefined);
  const failed = [own, thread].find(({ error }) => error !== null);

  const ownStart = useRef<HTMLDivElement>(null);
  const isThreadIn = before !== undefined && !isLoading;
  useEffect(() => {
    // A little of the turn before stays in view.
    if (isThreadIn) box.current?.scrollTo({ top: (ownStart.current?.offsetTop ?? 0) - 120 });
  }, [isThreadIn]);

  return (
    <section aria-label="Transcript" className="flex h-full flex-col">
      {threadSize > 1 && (
        <div className="shrink-0 border-b px-4 py-2">
          <Checkbox
            label={`Show the whole thread (${plural(threadSize, "run")})`}
            checked={wholeThread}
            onChange={({ target }) => setAddress({ thread: target.checked ? "1" : null })}
            className="w-fit text-muted"
          />
        </div>
      )}
      <div className="relative min-h-0 flex-1">
        <div ref={box} tabIndex={0} className="relative h-full overflow-y-auto -outline-offset-2">
          <div className="mx-auto flex max-w-3xl flex-col gap-2 px-4 pt-4 pb-10 md:px-6">
            {run.stored ? (
              <Gone run={run} what="The words of this run" />
            ) : (
              run.level !== "bodies" && <Withheld level={run.level} what="The words of this conversation" />
            )}
            {failed?.error && <LoadFailed error={failed.error} retry={failed.retry} />}
            {before !== undefined && before.left > 0 && (
              <Button onClick={() => thread.showMore("before")}>
                Show earlier runs ({formatCount(before.left)} left)
              </Button>
            )}
            {before && <OtherRuns runs={before.runs} />}
            {before && <RunDivider ref={ownStart} run={run} isOwn />}
            {isLoading ? (
              <LoadingLines />
            ) : (
              <OwnRun
                invocations={invocations}
                said={own.value}
                previous={before?.runs.at(-1)?.said?.exchanges.at(-1)}
              />
            )}
            {after && moment === null && <OtherRuns runs={after.runs} previous={own.value?.exchanges.at(-1)} />}
            {after !== undefined && after.left > 0 && moment === null && (
              <Button onClick={() => thread.showMore("after")}>Show later runs ({formatCount(after.left)} left)</Button>
            )}
          </div>
        </div>
        {tail.left && <FollowButton onClick={tail.rejoin} />}
      </div>
    </section>
  );
}
