import clsx from "clsx";
import { MessagesSquare } from "lucide-react";
import Link from "next/link";
import { Fragment, useMemo, useRef, useState, type ReactElement } from "react";
import { Button } from "@/app/_ui/button";
import { EmptyState } from "@/app/_ui/empty-state";
import { Checkbox } from "@/app/_ui/field";
import { plural } from "@/app/_ui/format";
import { runPath } from "@/app/_ui/paths";
import { StatusMark } from "@/app/_ui/status-mark";
import { Time } from "@/app/_ui/time";
import type { RunView } from "@/lib/reader/run-view";
import { LoadFailed, LoadingLines, Withheld } from "../content/notes";
import { Answer, ErrorBlock } from "../details/step-body";
import { FollowButton } from "../follow-button";
import { useScene } from "../scene";
import { useTail } from "../use-tail";
import { TurnView } from "./turn";
import { useTurnBodies, useTurns } from "./use-turns";

const PAGE = 30;

function RunDivider({ run, isOwn }: { run: RunView; isOwn: boolean }): ReactElement {
  return (
    <div className="mt-3 flex items-center gap-2 text-xs text-faint after:h-px after:flex-1 after:bg-line">
      <StatusMark status={run.status} iconOnly />
      <Time at={run.started_at} />
      {isOwn ? (
        <span className="font-medium text-ink">This run</span>
      ) : (
        <Link href={runPath(run, { view: "transcript" })} prefetch={false} className="link">
          Open this run
        </Link>
      )}
    </div>
  );
}

/** How the run ended, unless its last call has said so already. */
function Ending({ last }: { last: { text: string; error: string | null } | undefined }): ReactElement | null {
  const { run } = useScene();
  if (run.error) return run.error === last?.error ? null : <ErrorBlock error={run.error} />;
  return run.answer && run.answer !== last?.text ? <Answer title="Answer" text={run.answer} /> : null;
}

/** The run as a conversation. Bodies are loaded for a page of calls at a time. */
export function Transcript(): ReactElement {
  const { run, related, moment, ticking, outline, address, setAddress } = useScene();
  const hasThread = related.thread.length > 1;
  const wholeThread = hasThread && Boolean(address.thread);
  const { turns, others } = useTurns(wholeThread);
  const [openedLive] = useState(ticking);
  const [extra, setExtra] = useState({ before: 0, after: 0 });

  // Behind the player or a live run the page of calls moves along, by whole pages so that it seldom reloads.
  const ahead = moment === null ? -1 : turns.findIndex((turn) => turn.run.id === run.id && turn.node.start > moment);
  const reached = ahead === -1 ? turns.length : ahead;
  const page = moment !== null || openedLive ? Math.floor(reached / PAGE) : 0;
  const from = Math.max(0, (page - 1) * PAGE - extra.before);
  const to = (page + 1) * PAGE + extra.after;
  const toolSteps = useMemo(() => turns.some(({ node }) => node.step.kind === "tool"), [turns]);
  const bodies = useTurnBodies(turns.slice(from, to), toolSteps);
  const shown = turns.slice(from, Math.min(to, reached));

  const box = useRef<HTMLDivElement>(null);
  const tail = useTail(box, ticking || moment !== null);
  const isLoading = (outline.events === 0 && run.steps > 0) || others.loading;
  // The calls are known before their bodies. A quick load is waited for, so that the page does not jump.
  const isFilling = bodies.loading && bodies.value === undefined && !ticking;
  const failed = [bodies, others].find(({ error }) => error !== null);
  const lastModel = turns.findLast((turn) => turn.run.id === run.id && turn.node.step.kind === "model");

  return (
    <section aria-label="Transcript" className="relative h-full">
      <div ref={box} tabIndex={0} className="relative h-full overflow-y-auto -outline-offset-2">
        <div
          aria-busy={bodies.loading}
          className={clsx("mx-auto flex max-w-3xl flex-col gap-2 px-4 pt-4 pb-10 md:px-6", isFilling && "appear-late")}
        >
          {hasThread && (
            <Checkbox
              label={`Show the whole thread (${plural(related.thread.length, "run")})`}
              checked={wholeThread}
              onChange={({ target }) => setAddress({ thread: target.checked ? "1" : null })}
              className="mb-1 w-fit text-muted"
            />
          )}
          {run.level !== "bodies" && <Withheld level={run.level} what="The words of this conversation" />}
          {failed?.error && <LoadFailed error={failed.error} retry={failed.retry} />}
          {from > 0 && (
            <Button onClick={() => setExtra({ ...extra, before: extra.before + PAGE })}>Show earlier calls</Button>
          )}
          {isLoading ? (
            <LoadingLines />
          ) : (
            <>
              {shown.map((turn, index) => (
                <Fragment key={turn.key}>
                  {wholeThread && turn.run.id !== shown[index - 1]?.run.id && (
                    <RunDivider run={turn.run} isOwn={turn.run.id === run.id} />
                  )}
                  <TurnView turn={turn} loaded={bodies.value?.get(turn.key)} />
                </Fragment>
              ))}
              {to < reached && (
                <Button onClick={() => setExtra({ ...extra, after: extra.after + PAGE })}>
                  Show more ({plural(reached - to, "call")} left)
                </Button>
              )}
              {moment === null && outline.unclaimedText !== "" && (
                <Answer text={outline.unclaimedText} typing={ticking} />
              )}
              {moment === null && to >= reached && !wholeThread && <Ending last={lastModel?.node.step} />}
              {reached === 0 && (moment !== null || !(run.answer || run.error || outline.unclaimedText)) && (
                <EmptyState
                  icon={MessagesSquare}
                  title={ticking || moment !== null ? "Nothing has been said yet" : "This run called no model or tool"}
                />
              )}
            </>
          )}
        </div>
      </div>
      {tail.left && <FollowButton onClick={tail.rejoin} />}
    </section>
  );
}
