import clsx from "clsx";
import { ChevronRight } from "lucide-react";
import { useMemo, useState, type ReactElement } from "react";
import { Button } from "@/app/_ui/button";
import { plural } from "@/app/_ui/format";
import { isMark } from "@/lib/outline/coding/marks";
import { conversationOf } from "@/lib/outline/conversation/read";
import { Transcriber } from "@/lib/outline/tree/transcript";
import type { TreeNode } from "@/lib/outline/tree/tree";
import type { ExchangeView } from "@/lib/reader/exchange-view";
import { LoadFailed } from "@/app/_ui/load-failed";
import { useScene } from "../scene";
import { callWords } from "./exchange";
import { CallView } from "./call";
import { useCallBodies } from "./use-call-bodies";

const PAGE = 30;

interface CallsProps {
  calls: readonly TreeNode[];
  exchange: ExchangeView | undefined;
  /** What stands below the calls, so that none of them says it again. */
  shownBelow: Pick<ExchangeView, "answer" | "error"> | undefined;
  follows: boolean;
}

/** Bodies are loaded for a page of calls at a time. */
function CallList({ calls, exchange, shownBelow, follows }: CallsProps): ReactElement {
  const { moment, ticking } = useScene();
  const [extra, setExtra] = useState({ before: 0, after: 0 });

  // Behind the player or a live run the page of calls moves along, by whole pages so that it seldom reloads.
  const ahead = moment === null ? -1 : calls.findIndex(({ start }) => start > moment);
  const reached = ahead === -1 ? calls.length : ahead;
  const page = follows ? Math.floor(reached / PAGE) : 0;
  const from = Math.max(0, (page - 1) * PAGE - extra.before);
  const to = (page + 1) * PAGE + extra.after;
  const bodies = useCallBodies(calls.slice(from, to));

  const toolSteps = useMemo(() => calls.some(({ step }) => step.kind === "tool"), [calls]);
  const fresh = useMemo(() => {
    const input = (exchange?.input ?? []).map((parts) => ({ parts }));
    const transcriber = new Transcriber(input, exchange?.input_from === "model_call", toolSteps);
    return new Map(Array.from(bodies.value ?? [], ([id, body]) => [id, transcriber.next(conversationOf(body))]));
  }, [bodies.value, exchange, toolSteps]);
  // The calls are known before their bodies. A quick load is waited for, so that the page does not jump.
  const isFilling = bodies.loading && bodies.value === undefined && !ticking;

  return (
    <div aria-busy={bodies.loading} className={clsx("flex flex-col gap-2 border-l-2 pl-3", isFilling && "appear-late")}>
      {bodies.error && <LoadFailed error={bodies.error} retry={bodies.retry} />}
      {from > 0 && (
        <Button onClick={() => setExtra({ ...extra, before: extra.before + PAGE })}>Show earlier calls</Button>
      )}
      {calls.slice(from, Math.min(to, reached)).map((node) => (
        <CallView
          key={node.step.id}
          node={node}
          body={bodies.value?.get(node.step.id)}
          fresh={fresh.get(node.step.id)}
          shownBelow={shownBelow}
        />
      ))}
      {to < reached && (
        <Button onClick={() => setExtra({ ...extra, after: extra.after + PAGE })}>
          Show more ({plural(reached - to, "call")} left)
        </Button>
      )}
    </div>
  );
}

/** The calls between a turn and its answer. They are folded away where the run itself reported both. */
export function Calls(props: CallsProps): ReactElement | null {
  const { calls, exchange, follows } = props;
  const { moment } = useScene();
  const [chosen, setChosen] = useState<boolean | null>(null);
  const begun = moment === null ? calls : calls.filter(({ start }) => start <= moment);
  if (begun.length === 0) return null;

  const isTold = exchange?.input_from === "run" && Boolean(exchange.answer ?? exchange.question);
  const open = chosen ?? (follows || !isTold);
  const marks = begun.flatMap(({ step }) => (isMark(step) ? [step.name] : []));
  const count = (kind: string): number => begun.filter(({ step }) => step.kind === kind).length;
  const words = [
    callWords({ model_calls: count("model"), tool_calls: count("tool") }),
    count("retriever") > 0 && plural(count("retriever"), "retrieval"),
  ];
  return (
    <div className="flex min-w-0 flex-col gap-1">
      <button
        type="button"
        aria-expanded={open}
        onClick={() => setChosen(!open)}
        className="flex h-7 w-fit items-center gap-1.5 rounded text-xs text-muted hover:text-ink"
      >
        <ChevronRight className={clsx("size-3.5 text-faint", open && "rotate-90")} />
        {[words.filter(Boolean).join(", "), ...new Set(marks)].filter(Boolean).join(" · ")}
      </button>
      {open && <CallList {...props} />}
    </div>
  );
}
