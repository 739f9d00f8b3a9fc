import clsx from "clsx";
import {
  Binary,
  Bot,
  Box,
  CircleDashed,
  CirclePause,
  CircleQuestionMark,
  CircleSlash,
  CircleX,
  Cog,
  Diamond,
  FileInput,
  LoaderCircle,
  Sparkles,
  TextSearch,
  Workflow,
  Wrench,
  type LucideIcon,
} from "lucide-react";
import type { ReactElement } from "react";
import type { StepKind } from "@/lib/outline/tree/step";
import type { StepState } from "./scene";

interface Look {
  label: string;
  icon: LucideIcon;
  color: string;
}

export const KINDS: Record<StepKind, Look> = {
  agent: { label: "Agent", icon: Bot, color: "text-accent" },
  chain: { label: "Chain", icon: Workflow, color: "text-faint" },
  model: { label: "Model call", icon: Sparkles, color: "text-model" },
  tool: { label: "Tool call", icon: Wrench, color: "text-tool" },
  retriever: { label: "Retrieval", icon: TextSearch, color: "text-retriever" },
  embedding: { label: "Embedding", icon: Binary, color: "text-model" },
  span: { label: "Span", icon: Box, color: "text-faint" },
  plumbing: { label: "Plumbing", icon: Cog, color: "text-faint" },
  input: { label: "Input", icon: FileInput, color: "text-faint" },
  event: { label: "Event", icon: Diamond, color: "text-faint" },
  missing: { label: "Stand-in", icon: CircleQuestionMark, color: "text-warn" },
};

export const STATES: Record<StepState, Look | null> = {
  running: { label: "Running", icon: LoaderCircle, color: "text-accent" },
  unfinished: { label: "No end recorded", icon: CircleDashed, color: "text-warn" },
  waiting: { label: "Waiting", icon: CirclePause, color: "text-warn" },
  failed: { label: "Failed", icon: CircleX, color: "text-bad" },
  cancelled: { label: "Cancelled", icon: CircleSlash, color: "text-faint" },
  ended: null,
};

/** The step's state where it has one to report, and otherwise its kind. */
export function StepIcon({ kind, state }: { kind: StepKind; state: StepState }): ReactElement {
  const { label, icon: Icon, color } = STATES[state] ?? KINDS[kind];
  return (
    <Icon
      role="img"
      aria-hidden={false}
      aria-label={label}
      className={clsx("size-3.5 shrink-0", color, state === "running" && "animate-spin")}
    />
  );
}
