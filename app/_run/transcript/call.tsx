import clsx from "clsx";
import { ChevronRight } from "lucide-react";
import { useMemo, useState, type ReactElement } from "react";
import { formatCompact, formatDuration } from "@/app/_ui/format";
import { CutAtEnd, OneLine } from "@/app/_ui/one-line";
import { asObject, asString, isObject, type Json } from "@/lib/json/value";
import { isMark } from "@/lib/outline/coding/marks";
import { textOf, type Conversation } from "@/lib/outline/conversation/message";
import { textAt } from "@/lib/outline/tree/playback";
import { labelOf } from "@/lib/outline/tree/step";
import { totalTokensOf } from "@/lib/outline/tree/sums";
import type { TreeNode } from "@/lib/outline/tree/tree";
import type { ExchangeView } from "@/lib/reader/exchange-view";
import { Divider } from "../content/block";
import { Markdown } from "../content/markdown";
import { Messages, Parts } from "../content/messages";
import { ErrorBlock, StepBody } from "../details/step-body";
import { StepIcon } from "../kinds";
import { lengthOf, stateOf, useScene, type StepState } from "../scene";

const NO_MESSAGES = { request: [], response: [] };

function figuresOf(node: TreeNode): string {
  if (node.end === null) return "";
  const length = lengthOf(node, node.end);
  const tokens = totalTokensOf(node.sums);
  return [length !== null && formatDuration(length), tokens !== null && `${formatCompact(tokens)} tokens`]
    .filter(Boolean)
    .join(" · ");
}

/** The plain values among a call's arguments, as a hint of what it was asked. */
function gistOf(body: Json | undefined): string {
  const { args, input, query } = asObject(body);
  const asked = args ?? input ?? query;
  const values = isObject(asked) ? Object.values(asked).slice(0, 4) : [asked];
  return values
    .flatMap((value) =>
      typeof value === "number" ? String(value) : (asString(value)?.slice(0, 120).toWellFormed() ?? []),
    )
    .join(", ");
}

interface CallProps {
  node: TreeNode;
  body: Json | undefined;
  /** What a model call adds to the conversation. */
  fresh: Conversation | undefined;
  shownBelow: Pick<ExchangeView, "answer" | "error"> | undefined;
}

interface CallParts extends CallProps {
  state: StepState;
  moment: number | null;
  onChoose: () => void;
}

function ToolCall({ node, state, body, onChoose }: CallParts): ReactElement {
  const [open, setOpen] = useState(false);
  const { step } = node;
  const error = state === "failed" ? step.error : null;
  const canOpen = body !== undefined || error !== null;
  return (
    <div className="min-w-0 rounded-lg border">
      <button
        type="button"
        aria-expanded={canOpen ? open : undefined}
        onClick={canOpen ? () => setOpen(!open) : onChoose}
        className="flex h-8 w-full items-center gap-2 rounded-lg px-2.5 text-left text-xs hover:bg-sunken"
      >
        <StepIcon kind={step.kind} state={state} />
        <span className="truncate font-medium">
          <CutAtEnd>{labelOf(step)}</CutAtEnd>
        </span>
        <OneLine className={clsx("min-w-0 flex-1 basis-0", error === null ? "font-mono text-faint" : "text-bad")}>
          {error?.slice(0, 200) ?? step.subject ?? gistOf(body)}
        </OneLine>
        <span className="shrink-0 text-faint tabular-nums">{figuresOf(node)}</span>
        {canOpen && <ChevronRight className={clsx("size-3 shrink-0 text-faint", open && "rotate-90")} />}
      </button>
      {open && (
        <div className="flex flex-col gap-1 border-t px-3 pt-1 pb-3">
          {error !== null && <ErrorBlock error={error} />}
          <StepBody body={body} text="" running={node.end === null} tool={step.name} />
        </div>
      )}
    </div>
  );
}

function ModelCall({ node, state, fresh, shownBelow, moment, onChoose }: CallParts): ReactElement {
  const { step } = node;
  const { request, response } = fresh ?? NO_MESSAGES;
  const running = node.end === null;
  const isAnswer = !running && (textOf(response) || step.text) === shownBelow?.answer;
  const parts = useMemo(
    () => response.flatMap((message) => message.parts).filter(({ type }) => !isAnswer || type !== "text"),
    [response, isAnswer],
  );
  const text = !isAnswer && (running || textOf(response) === "") ? textAt(step, moment) : "";
  const error = state === "failed" && step.error !== shownBelow?.error ? step.error : null;
  return (
    <>
      <Messages messages={request} />
      <div className="mt-1 flex min-w-0 flex-col gap-1.5">
        <button
          type="button"
          onClick={onChoose}
          className="flex h-6 w-fit max-w-full items-center gap-2 rounded text-xs text-faint hover:text-ink"
        >
          <StepIcon kind={step.kind} state={state} />
          <span className="truncate font-medium">
            <CutAtEnd>{labelOf(step)}</CutAtEnd>
          </span>
          <span className="shrink-0 tabular-nums">{figuresOf(node)}</span>
          {isAnswer && <span className="shrink-0">· gave the answer</span>}
        </button>
        {!running && parts.length > 0 && <Parts parts={parts} isReply />}
        {text !== "" && <Markdown text={text} typing={state === "running"} />}
        {error !== null && <ErrorBlock error={error} />}
      </div>
    </>
  );
}

export function CallView(props: CallProps): ReactElement {
  const scene = useScene();
  const { moment } = scene;
  const node = moment !== null && moment < (props.node.end ?? Infinity) ? { ...props.node, end: null } : props.node;
  if (isMark(node.step)) return <Divider>{node.step.name}</Divider>;
  const View = node.step.kind === "model" ? ModelCall : ToolCall;
  return (
    <View
      {...props}
      node={node}
      state={stateOf(node, scene)}
      moment={moment}
      onChoose={() => scene.choose(node.step.id)}
    />
  );
}
