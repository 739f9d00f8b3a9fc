import Link from "next/link";
import { Fragment, type ReactElement, type Ref } from "react";
import { statusDoubtOf } from "@/app/_ui/doubt-note";
import { FlagBadges } from "@/app/_ui/flag-badges";
import { Notice } from "@/app/_ui/notice";
import { runPath } from "@/app/_ui/paths";
import { StatusMark } from "@/app/_ui/status-mark";
import { Time } from "@/app/_ui/time";
import type { ExchangeView } from "@/lib/reader/exchange-view";
import type { RunView } from "@/lib/reader/run-view";
import { Gone } from "../content/gone";
import { Asked, callWords, Replied } from "./exchange";
import type { ThreadRun } from "./use-thread";

interface RunDividerProps {
  run: RunView;
  isOwn?: boolean;
  ref?: Ref<HTMLDivElement>;
}

export function RunDivider({ run, isOwn, ref }: RunDividerProps): ReactElement {
  return (
    <div
      ref={ref}
      className="mt-3 flex flex-wrap items-center gap-2 text-xs text-faint after:h-px after:flex-1 after:bg-line"
    >
      <StatusMark status={run.status} doubt={statusDoubtOf(run)} iconOnly />
      <Time at={run.started_at} />
      {isOwn ? (
        <span className="font-medium text-ink">This run</span>
      ) : (
        <Link href={runPath(run, { view: "transcript", thread: "1" })} prefetch={false} data-run className="link">
          Open this run
        </Link>
      )}
      {!isOwn && <FlagBadges run={run} />}
    </div>
  );
}

interface OtherRunProps extends ThreadRun {
  previous?: ExchangeView;
  /** The latest reply that has each caveat. */
  explaining: ReadonlyMap<ExchangeView["caveat"], ExchangeView>;
}

function OtherRun({ run, said, previous, explaining }: OtherRunProps): ReactElement {
  const exchanges = said?.exchanges ?? [];
  return (
    <>
      <RunDivider run={run} />
      {said === null && <Notice tone="warn">This run could not be read. Open it to see why.</Notice>}
      {run.stored && <Gone run={run} what="The words of this run" />}
      {exchanges.map((exchange, index) => (
        <Fragment key={index}>
          <Asked exchange={exchange} previous={exchanges[index - 1] ?? previous} />
          {callWords(exchange) !== "" && <p className="py-1 text-xs text-faint">{callWords(exchange)}</p>}
          <Replied
            exchange={exchange}
            isWaiting={run.status === "waiting" && index === exchanges.length - 1}
            isBrief={explaining.get(exchange.caveat) !== exchange}
          />
        </Fragment>
      ))}
      {run.status === "cancelled" && exchanges.at(-1)?.paused && (
        <p className="text-xs text-faint">Nobody answered, and the thread moved on.</p>
      )}
    </>
  );
}

/** Other runs of the thread. Their calls are on their own pages. */
export function OtherRuns({ runs, previous }: { runs: readonly ThreadRun[]; previous?: ExchangeView }): ReactElement[] {
  const explaining = new Map(runs.flatMap(({ said }) => said?.exchanges ?? []).map((each) => [each.caveat, each]));
  return runs.map((other, index) => (
    <OtherRun
      key={other.run.id}
      {...other}
      explaining={explaining}
      previous={index === 0 ? previous : runs[index - 1]?.said?.exchanges.at(-1)}
    />
  ));
}
