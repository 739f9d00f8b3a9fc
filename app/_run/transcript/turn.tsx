import clsx from "clsx";
import { ChevronRight } from "lucide-react";
import { useMemo, useState, type ReactElement } from "react";
import { formatCompact, formatDuration } from "@/app/_ui/format";
import { asObject, asString, isObject, type Json } from "@/lib/json/value";
import { textOf } from "@/lib/outline/conversation/message";
import { textAt } from "@/lib/outline/tree/playback";
import { labelOf } from "@/lib/outline/tree/step";
import { tokensOf } from "@/lib/outline/tree/sums";
import type { TreeNode } from "@/lib/outline/tree/tree";
import { Markdown } from "../content/markdown";
import { Messages, Parts } from "../content/messages";
import { ErrorBlock, StepBody } from "../details/step-body";
import { StepIcon } from "../kinds";
import { lengthOf, stateOf, useScene, type StepState } from "../scene";
import type { Turn, TurnBody } from "./use-turns";

const NO_MESSAGES = { request: [], response: [] };

function figuresOf(node: TreeNode): string {
  if (node.end === null) return "";
  const length = lengthOf(node, node.end);
  const tokens = tokensOf(node.sums);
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

interface TurnParts {
  node: TreeNode;
  state: StepState;
  loaded: TurnBody | undefined;
  moment: number | null;
  onChoose: (() => void) | undefined;
}

function ToolTurn({ node, state, loaded, onChoose }: TurnParts): ReactElement {
  const [open, setOpen] = useState(false);
  const { step } = node;
  const error = state === "failed" ? step.error : null;
  const canOpen = loaded?.body !== undefined || error !== null;
  return (
    <div className="min-w-0 rounded-lg border">
      <button
        type="button"
        aria-expanded={canOpen ? open : undefined}
        onClick={canOpen ? () => setOpen(!open) : onChoose}
        className="flex h-8 w-full items-center gap-2 rounded-lg px-2.5 text-left text-xs hover:bg-sunken"
      >
        <StepIcon kind={step.kind} state={state} />
        <span className="truncate font-medium">{labelOf(step)}</span>
        <span className={clsx("min-w-0 flex-1 basis-0 truncate", error === null ? "font-mono text-faint" : "text-bad")}>
          {error?.slice(0, 200) ?? gistOf(loaded?.body)}
        </span>
        <span className="shrink-0 text-faint tabular-nums">{figuresOf(node)}</span>
        {canOpen && <ChevronRight className={clsx("size-3 shrink-0 text-faint", open && "rotate-90")} />}
      </button>
      {open && (
        <div className="flex flex-col gap-1 border-t px-3 pt-1 pb-3">
          {error !== null && <ErrorBlock error={error} />}
          <StepBody body={loaded?.body} text="" running={node.end === null} />
        </div>
      )}
    </div>
  );
}

function ModelTurn({ node, state, loaded, moment, onChoose }: TurnParts): ReactElement {
  const { step } = node;
  const { request, response } = loaded?.fresh ?? NO_MESSAGES;
  const parts = useMemo(() => response.flatMap((message) => message.parts), [response]);
  const running = node.end === null;
  const text = running || textOf(response) === "" ? textAt(step, moment) : "";
  return (
    <>
      <Messages messages={request} />
      <div className="mt-1 flex min-w-0 flex-col gap-1.5">
        <button
          type="button"
          disabled={!onChoose}
          onClick={onChoose}
          className="flex h-6 w-fit max-w-full items-center gap-2 rounded text-xs text-faint enabled:hover:text-ink"
        >
          <StepIcon kind={step.kind} state={state} />
          <span className="truncate font-medium">{labelOf(step)}</span>
          <span className="shrink-0 tabular-nums">{figuresOf(node)}</span>
        </button>
        {!running && parts.length > 0 && <Parts parts={parts} />}
        {text !== "" && <Markdown text={text} typing={state === "running"} />}
        {state === "failed" && step.error !== null && <ErrorBlock error={step.error} />}
      </div>
    </>
  );
}

export function TurnView({ turn, loaded }: { turn: Turn; loaded: TurnBody | undefined }): ReactElement {
  const scene = useScene();
  const isOwn = turn.run.id === scene.run.id;
  const moment = isOwn ? scene.moment : null;
  const node = moment !== null && moment < (turn.node.end ?? Infinity) ? { ...turn.node, end: null } : turn.node;
  const state = stateOf(node, { moment, ticking: isOwn && scene.ticking });
  const View = node.step.kind === "model" ? ModelTurn : ToolTurn;
  return (
    <View
      node={node}
      state={state}
      loaded={loaded}
      moment={moment}
      onChoose={isOwn ? () => scene.choose(node.step.id) : undefined}
    />
  );
}
