import clsx from "clsx";
import { ChevronRight } from "lucide-react";
import { memo, type ReactElement } from "react";
import { formatCompact, formatDuration } from "@/app/_ui/format";
import { withoutMarks } from "@/app/_ui/markdown-text";
import { CutAtEnd, OneLine } from "@/app/_ui/one-line";
import { costWords } from "@/app/_ui/run-words";
import { textAt, wholeCharacters } from "@/lib/outline/tree/playback";
import type { Row } from "@/lib/outline/tree/rows";
import { totalTokensOf } from "@/lib/outline/tree/sums";
import { KINDS, STATES, StepIcon } from "../kinds";
import { NoteMark } from "../notes/note-marks";
import { lengthOf, nameOf, stateOf, useScene, type StepState } from "../scene";
import { percentAt, type Axis } from "./axis";

export const ROW_HEIGHT = 28;
export const COLUMNS = {
  name: "min-w-0 flex-1",
  time: "w-16 shrink-0 text-right",
  tokens: "w-14 shrink-0 text-right @max-md:hidden",
  cost: "w-18 shrink-0 text-right @max-2xl:hidden",
  bar: "relative mr-4 ml-4 h-full w-[34%] shrink-0 @max-md:w-[18%] @max-md:ml-3",
};

const DEEPEST_INDENT = 10;
const GLIMPSE = 140;

export interface Layout {
  axis: Axis;
  present: number;
  tokens: boolean;
  cost: boolean;
}

export function rowId(index: number): string {
  return `step-row-${index}`;
}

function glimpseOf({ node, open }: Row, state: StepState, moment: number | null): string {
  const { step, children } = node;
  if (state === "running") return withoutMarks(wholeCharacters(textAt(step, moment).slice(-GLIMPSE)).toWellFormed());
  if (state !== "failed") return withoutMarks(wholeCharacters((step.subject ?? step.text).slice(0, GLIMPSE)));
  // An error that was passed up is spelled out only where it began.
  const isPassedUp = open && children.some((child) => child.step.failed && child.step.error === step.error);
  return isPassedUp ? "" : wholeCharacters((step.error ?? step.subject ?? "").slice(0, GLIMPSE));
}

function Bar({ row: { node }, state, layout }: { row: Row; state: StepState; layout: Layout }): ReactElement | null {
  const { axis, present } = layout;
  const end = node.end ?? present;
  if (end < axis.from || node.start > axis.from + axis.length) return null;

  const { step } = node;
  const left = percentAt(axis, node.start);
  const color = (state === "running" ? KINDS[step.kind] : (STATES[state] ?? KINDS[step.kind])).color;
  if (lengthOf(node, present) === null)
    return (
      <span
        style={{ left: `${left}%` }}
        className={clsx("absolute top-[11px] -ml-[3px] size-1.5 rotate-45 bg-current opacity-70", color)}
      />
    );

  const width = percentAt(axis, end) - left;
  const waited =
    step.firstTokenMs === null || width === 0
      ? 0
      : ((percentAt(axis, node.start + step.firstTokenMs) - left) / width) * 100;
  const isGroup = node.children.length > 0 && step.kind !== "model" && step.kind !== "tool";
  return (
    <span
      style={{ left: `${left}%`, width: `${width}%` }}
      className={clsx(
        "absolute min-w-0.5 overflow-hidden rounded-[3px] bg-current",
        isGroup ? "top-3 h-1 opacity-50" : "top-[9px] h-2.5 opacity-80",
        color,
      )}
    >
      {waited > 0 && <span style={{ width: `${waited}%` }} className="block h-full bg-surface/55" />}
    </span>
  );
}

interface StepRowProps {
  row: Row;
  index: number;
  isChosen: boolean;
  siblings: number;
  layout: Layout;
  setOpen: (id: string, open: boolean) => void;
}

export const StepRow = memo(function StepRow({
  row,
  index,
  isChosen,
  siblings,
  layout,
  setOpen,
}: StepRowProps): ReactElement {
  const scene = useScene();
  const { node, depth, open } = row;
  const { step, sums } = node;
  const state = stateOf(node, scene);
  // Nobody knows when such a step stopped: its bar only shows how far the run went.
  const length = state === "unfinished" ? null : lengthOf(node, layout.present);
  const tokens = totalTokensOf(sums);
  const figure = clsx("text-xs tabular-nums", node.own === sums ? "text-muted" : "text-faint");
  const glimpse = glimpseOf(row, state, scene.moment);
  const guides = Math.min(depth, DEEPEST_INDENT);

  return (
    <div
      id={rowId(index)}
      role="treeitem"
      aria-level={depth + 1}
      aria-posinset={row.place}
      aria-setsize={siblings}
      aria-selected={isChosen}
      aria-expanded={row.children > 0 ? open : undefined}
      onClick={() => scene.choose(step.id)}
      onDoubleClick={() => scene.setAddress({ zoom: scene.address.zoom === step.id ? null : step.id })}
      style={{ top: index * ROW_HEIGHT, height: ROW_HEIGHT }}
      className={clsx(
        "absolute inset-x-0 flex contain-strict cursor-default items-center select-none",
        isChosen ? "bg-accent-soft shadow-[inset_2px_0_var(--color-accent-solid)]" : "hover:bg-ink/4",
      )}
    >
      <span className={clsx(COLUMNS.name, "flex h-full items-center gap-1.5 overflow-hidden pl-2 whitespace-nowrap")}>
        <span
          style={{ width: `calc(${guides} * var(--indent))` }}
          className="indent-guides [--indent:16px] @max-2xl:[--indent:10px] @max-md:[--indent:5px] -mr-1.5 h-full shrink-0"
        />
        <span
          onClick={(event) => {
            if (row.children === 0) return;
            event.stopPropagation();
            setOpen(step.id, !open);
          }}
          onDoubleClick={(event) => event.stopPropagation()}
          className="-mr-1 grid h-full w-5 shrink-0 place-items-center text-faint hover:text-ink"
        >
          {row.children > 0 && <ChevronRight className={clsx("size-3 transition-transform", open && "rotate-90")} />}
        </span>
        <StepIcon kind={step.kind} state={state} />
        <span
          className={clsx(
            "truncate",
            row.context || step.tallied === null ? "text-faint" : "font-[450]",
            step.kind === "missing" && "italic",
          )}
        >
          <CutAtEnd>{nameOf(step, scene)}</CutAtEnd>
        </span>
        <NoteMark step={step.id} />
        {!open && sums.failures > node.own.failures && (
          <span className="text-xs text-bad">{sums.failures - node.own.failures} failed</span>
        )}
        <span
          className={clsx(
            "@container flex min-w-0 flex-1 basis-0 overflow-hidden pl-0.5 text-xs",
            state === "failed" ? "text-bad" : "text-faint",
            state === "running" && "justify-end",
          )}
        >
          {state === "running" ? (
            <span className="grow">{glimpse}</span>
          ) : (
            <OneLine className="@max-[2.5rem]:hidden">{glimpse}</OneLine>
          )}
        </span>
      </span>
      <span className={clsx(COLUMNS.time, figure)}>{length === null ? "" : formatDuration(length)}</span>
      {layout.tokens && (
        <span className={clsx(COLUMNS.tokens, figure)}>{tokens === null ? "" : formatCompact(tokens)}</span>
      )}
      {layout.cost && (
        <span className={clsx(COLUMNS.cost, figure)}>
          {sums.cost === null ? "" : costWords(sums.cost, sums.unpriced)}
        </span>
      )}
      <span className={COLUMNS.bar}>
        <Bar row={row} state={state} layout={layout} />
      </span>
    </div>
  );
});
