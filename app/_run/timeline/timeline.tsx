import { useVirtualizer } from "@tanstack/react-virtual";
import clsx from "clsx";
import { useEffect, useEffectEvent, useMemo, useRef, useState, type KeyboardEvent, type ReactElement } from "react";
import { useKeys } from "@/app/_ui/use-keys";
import { useIsPhone } from "@/app/_ui/use-media";
import { useNow } from "@/app/_ui/use-now";
import type { Row } from "@/lib/outline/tree/rows";
import { FollowButton } from "../follow-button";
import { presentOf, useScene } from "../scene";
import { useTail } from "../use-tail";
import { axisOf, percentAt, ticksOf } from "./axis";
import { FilterStatus, NoRows, PlumbingStatus } from "./row-notes";
import { COLUMNS, ROW_HEIGHT, rowId, StepRow, type Layout } from "./step-row";
import { useRows, type Rows } from "./use-rows";

const PAGE_ROWS = 20;

function Ruler({ layout }: { layout: Layout }): ReactElement {
  const { moment } = useScene();
  const ticks = ticksOf(layout.axis);
  return (
    <div
      aria-hidden
      className="pointer-events-none absolute inset-0 flex overflow-hidden text-2xs leading-7 font-medium text-faint [scrollbar-gutter:stable]"
    >
      <span className={clsx(COLUMNS.name, "pl-4")}>Step</span>
      <span className={COLUMNS.time}>Time</span>
      {layout.tokens && <span className={COLUMNS.tokens}>Tokens</span>}
      {layout.cost && <span className={COLUMNS.cost}>Cost</span>}
      <span className={COLUMNS.bar}>
        {ticks.map(({ percent, label }) => (
          <span
            key={label}
            style={{ left: `${percent}%` }}
            className="absolute inset-y-0 border-l border-line/70 pl-1 font-normal tabular-nums @max-md:hidden"
          >
            {label}
          </span>
        ))}
        {moment !== null && (
          <span style={{ left: `${percentAt(layout.axis, moment)}%` }} className="absolute inset-y-0 w-px bg-accent" />
        )}
      </span>
    </div>
  );
}

function useLayout(): Layout {
  const scene = useScene();
  const { run, whole, ticking, moment, address } = scene;
  const present = presentOf(scene, useNow(ticking && moment === null));
  const zoomed = useMemo(
    () => (address.zoom ? whole.nodes.find(({ step }) => step.id === address.zoom) : undefined),
    [whole, address.zoom],
  );
  // The player can stand past the last step, and the waterfall should not stretch with it.
  const latest = moment === null ? Math.max(whole.end, present) : whole.end;
  return {
    axis: zoomed ? axisOf(zoomed.start, zoomed.end ?? latest) : axisOf(whole.start, latest),
    present,
    // The run's totals come before its steps' figures, so the columns do not shift when those arrive.
    tokens: (run.input_tokens ?? run.output_tokens ?? whole.sums.input ?? whole.sums.output) !== null,
    cost: (run.cost_usd ?? whole.sums.cost) !== null,
  };
}

// Apart from Timeline, so that scrolling redraws it with the same props and leaves the rows that stay in view alone.
function StepTree({ found, layout }: { found: Rows; layout: Layout }): ReactElement {
  const { tree, chosen, choose, ticking, moment, outline, address } = useScene();
  const { rows, filtered, searching, setOpen, reveal } = found;
  const box = useRef<HTMLDivElement>(null);
  const tail = useTail(box, (ticking || moment !== null) && chosen === null);
  // eslint-disable-next-line react-hooks/incompatible-library -- this project does not use the React compiler
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => box.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 12,
    // For the server, which has no window to measure.
    initialRect: { width: 0, height: PAGE_ROWS * ROW_HEIGHT },
  });

  // On a phone a chosen step covers the tree, so there the keys move a mark, and Enter opens its step.
  const phone = useIsPhone();
  const [mark, setMark] = useState({ step: chosen?.step, chosen: chosen?.step });
  if (mark.chosen !== chosen?.step) setMark({ step: chosen?.step ?? mark.step, chosen: chosen?.step });
  const step = phone ? mark.step : chosen?.step;
  const at = useMemo(() => (step ? rows.findIndex(({ node }) => node.step === step) : -1), [rows, step]);
  const tops = useMemo(() => rows.findLast(({ parent }) => parent === null)?.place ?? 0, [rows]);
  const drawn = list.getVirtualItems();

  const hasRow = at !== -1;
  const openAbove = useEffectEvent(() => chosen && reveal(chosen));
  const scrollToChosen = useEffectEvent(() =>
    list.scrollToIndex(at, { align: drawn.some(({ index }) => index === at) ? "auto" : "center" }),
  );
  useEffect(() => {
    openAbove();
  }, [step]);
  // Again when the feed is done, since the steps that came later may have pushed the row out of view.
  useEffect(() => {
    if (hasRow) scrollToChosen();
  }, [step, hasRow, outline.outcome]);

  function go(row: Row | null | undefined): void {
    if (!row) return;
    if (phone && !address.step) setMark({ ...mark, step: row.node.step });
    else choose(row.node.step.id);
  }
  const move = (by: number): void => go(rows[Math.max(0, Math.min(rows.length - 1, at + by))]);
  function nextFailure(): void {
    const failed = tree.nodes.filter((node) => node.own.failures > 0);
    const next = failed[(failed.findIndex((node) => node === chosen) + 1) % failed.length];
    if (next) choose(next.step.id);
  }
  useKeys({ j: () => move(1), k: () => move(-1), e: nextFailure }, { repeat: true });

  function onKeyDown(event: KeyboardEvent): void {
    const row = rows[at];
    const canOpen = row !== undefined && row.children > 0;
    const action = {
      ArrowDown: () => move(1),
      ArrowUp: () => move(-1),
      PageDown: () => move(PAGE_ROWS),
      PageUp: () => move(-PAGE_ROWS),
      Enter: () => row && choose(row.node.step.id),
      Home: () => go(rows[0]),
      End: () => go(rows.at(-1)),
      ArrowLeft: () => (canOpen && row.open ? setOpen(row.node.step.id, false) : go(row?.parent)),
      ArrowRight: () => canOpen && (row.open ? move(1) : setOpen(row.node.step.id, true)),
    }[event.key];
    if (action === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    action();
  }

  return (
    <div className="relative flex min-h-0 flex-1 flex-col">
      {rows.length > 0 ? <Ruler layout={layout} /> : <NoRows filtered={filtered} searching={searching} />}
      <div
        ref={box}
        role={rows.length > 0 ? "tree" : undefined}
        aria-label={rows.length > 0 ? "Steps" : undefined}
        aria-activedescendant={drawn.some(({ index }) => index === at) ? rowId(at) : undefined}
        tabIndex={rows.length > 0 ? 0 : undefined}
        onKeyDown={onKeyDown}
        className={clsx(
          "relative mt-7 min-h-0 flex-1 overflow-y-auto -outline-offset-2 [scrollbar-gutter:stable]",
          rows.length > 0 && "border-t",
          hasRow &&
            "outline-none focus-visible:[&_[aria-selected=true]]:outline-1 [&_[aria-selected=true]]:-outline-offset-1 [&_[aria-selected=true]]:outline-accent",
        )}
      >
        <div style={{ height: list.getTotalSize() }} className="relative">
          {drawn.map(({ index }) => {
            const row = rows[index];
            return (
              row && (
                <StepRow
                  key={row.node.step.id}
                  row={row}
                  index={index}
                  isChosen={index === at}
                  siblings={row.parent?.children ?? tops}
                  layout={layout}
                  setOpen={setOpen}
                />
              )
            );
          })}
        </div>
      </div>
      {tail.left && <FollowButton onClick={tail.rejoin} />}
    </div>
  );
}

/** The tree of steps, each with its bar in the waterfall. Only the rows in view are drawn. */
export function Timeline(): ReactElement {
  const found = useRows();
  return (
    <div className="flex h-full flex-col">
      <StepTree found={found} layout={useLayout()} />
      {found.filtered ? <FilterStatus rows={found.rows} searching={found.searching} /> : <PlumbingStatus />}
    </div>
  );
}
