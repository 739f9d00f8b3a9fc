import { MessagesSquare } from "lucide-react";
import { useMemo, useState, type ReactElement } from "react";
import { Button } from "@/app/_ui/button";
import { EmptyState } from "@/app/_ui/empty-state";
import { plural } from "@/app/_ui/format";
import { Notice } from "@/app/_ui/notice";
import type { Invocation } from "@/lib/outline/tree/invocation";
import { callsOf } from "@/lib/outline/tree/transcript";
import type { ExchangeView, RunExchanges } from "@/lib/reader/exchange-view";
import { Answer } from "../details/step-body";
import { useScene } from "../scene";
import { Calls } from "./calls";
import { Asked, Replied } from "./exchange";

const PAGE = 20;

interface OwnExchangeProps {
  invocation: Invocation;
  exchange: ExchangeView | undefined;
  previous: ExchangeView | undefined;
  isLast: boolean;
  follows: boolean;
}

function OwnExchange({ invocation, exchange, previous, isLast, follows }: OwnExchangeProps): ReactElement {
  const { run, moment, whole } = useScene();
  const calls = useMemo(() => callsOf(invocation, true), [invocation]);
  const endedAt = isLast ? whole.finish : (invocation.root?.end ?? Infinity);
  const ended = moment === null || moment >= endedAt ? exchange : undefined;
  return (
    <>
      {exchange && <Asked exchange={exchange} previous={previous} />}
      <Calls calls={calls} exchange={exchange} shownBelow={ended} follows={follows && (isLast || moment !== null)} />
      {ended && <Replied exchange={ended} isWaiting={isLast && run.status === "waiting"} />}
    </>
  );
}

interface OwnRunProps {
  invocations: readonly Invocation[];
  said: RunExchanges | undefined;
  /** The last exchange of the run before this one, where the thread is shown. */
  previous: ExchangeView | undefined;
}

export function OwnRun({ invocations, said, previous }: OwnRunProps): ReactElement {
  const { moment, ticking, outline } = useScene();
  const [openedLive] = useState(ticking);
  const [limit, setLimit] = useState(PAGE);
  const follows = moment !== null || openedLive;

  const exchanges = said?.exchanges ?? [];
  const exchangeOf = (invocation: Invocation | undefined): ExchangeView | undefined =>
    invocation &&
    (exchanges.find(({ root }) => root === (invocation.root?.step.id ?? null)) ??
      (invocations.length === 1 ? exchanges[0] : undefined));
  const all = invocations.length === 0 ? [{ root: null, nodes: [] }] : invocations;
  const begun = all.filter(({ nodes }) => moment === null || (nodes[0]?.start ?? moment) <= moment);
  const from = follows ? Math.max(0, begun.length - limit) : 0;
  const more = begun.length > limit && (
    <Button onClick={() => setLimit(limit + PAGE)}>Show more ({plural(begun.length - limit, "turn")} left)</Button>
  );
  const isSilent =
    !outline.unclaimedText &&
    !exchanges.some((each) => each.input?.length || each.resumed || each.answer || each.error || each.paused) &&
    !begun.some((invocation) => callsOf(invocation).some(({ start }) => start <= (moment ?? Infinity)));

  if (isSilent) {
    const title = ticking || moment !== null ? "Nothing has been said yet" : "This run called no model or tool";
    return <EmptyState icon={MessagesSquare} title={title} />;
  }
  return (
    <>
      {said?.truncated && all.length > exchanges.length && (
        <Notice>This run is very long, so some of its turns are shown by their calls alone.</Notice>
      )}
      {follows && more}
      {begun.slice(from, from + limit).map((invocation, index) => (
        <OwnExchange
          key={from + index}
          invocation={invocation}
          exchange={exchangeOf(invocation)}
          previous={from + index === 0 ? previous : exchangeOf(begun[from + index - 1])}
          isLast={invocation === all.at(-1)}
          follows={follows}
        />
      ))}
      {!follows && more}
      {moment === null && outline.unclaimedText !== "" && <Answer text={outline.unclaimedText} typing={ticking} />}
    </>
  );
}
