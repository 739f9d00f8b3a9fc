import type { ReactElement } from "react";
import { plural } from "@/app/_ui/format";
import { withoutResent } from "@/lib/outline/tree/transcript";
import type { ExchangeView } from "@/lib/reader/exchange-view";
import { Divider } from "../content/block";
import { Messages } from "../content/messages";
import { Decision, Question, RunAnswer } from "../details/outcome";
import { ErrorBlock } from "../details/step-body";

export function callWords({ model_calls, tool_calls }: Pick<ExchangeView, "model_calls" | "tool_calls">): string {
  return [model_calls > 0 && plural(model_calls, "model call"), tool_calls > 0 && plural(tool_calls, "tool call")]
    .filter(Boolean)
    .join(", ");
}

/** What the user brought. `previous` is the exchange before this one in the thread, where that is in view. */
export function Asked({ exchange, previous }: { exchange: ExchangeView; previous?: ExchangeView }): ReactElement {
  const input = withoutResent(exchange.input ?? [], previous?.answer ? [] : (previous?.input ?? []));
  // The prompt of a run that goes on ends with words that an earlier run was given.
  const isRepeat = exchange.resumed && exchange.input_from === "model_call" && previous !== undefined;
  const isBare = exchange.resumed && exchange.decision === null && exchange.input_from === "run";
  return (
    <>
      {isBare && <Divider>Resumed</Divider>}
      <Decision {...exchange} />
      {!isRepeat && <Messages messages={input.map((parts) => ({ role: "user", parts }))} />}
    </>
  );
}

interface RepliedProps {
  exchange: ExchangeView;
  isWaiting: boolean;
  /** A later reply explains the same caveat. */
  isBrief?: boolean;
}

export function Replied({ exchange, isWaiting, isBrief }: RepliedProps): ReactElement {
  if (typeof exchange.error === "string") return <ErrorBlock error={exchange.error || "It failed without a word."} />;
  return exchange.paused ? (
    <Question {...exchange} isWaiting={isWaiting} />
  ) : (
    <RunAnswer {...exchange} isBrief={isBrief} />
  );
}
