import { useVirtualizer } from "@tanstack/react-virtual";
import clsx from "clsx";
import { useEffect, useRef, type KeyboardEvent, type ReactElement } from "react";
import { StepIcon } from "@/app/_run/kinds";
import { Badge } from "@/app/_ui/badge";
import { formatDuration } from "@/app/_ui/format";
import { CutAtEnd } from "@/app/_ui/one-line";
import type { StepKind } from "@/lib/outline/tree/step";
import type { Comparison, StepView } from "@/lib/reader/step-view";
import { Change, TOKENS } from "./change";

export type Pair = Comparison["pairs"][number];

const ROW_PX = 32;
const MAX_INDENT = 8;
const COLUMNS = "grid grid-cols-[1fr_1fr_1.5rem] sm:grid-cols-[1fr_1fr_8.5rem]";
const WORDS = { name: "model", status: "outcome", input: "input", settings: "settings", output: "output" };

/** Empty for steps that do not differ. */
export function differenceWords({ left, differences }: Pair): string {
  const words = differences
    .map((difference) => (difference === "missing" ? `only in ${left ? "A" : "B"}` : WORDS[difference]))
    .join(", ");
  return words.charAt(0).toUpperCase() + words.slice(1);
}

function StepCell({ step }: { step: StepView | null }): ReactElement {
  if (step === null)
    return (
      <span className="border-r bg-[repeating-linear-gradient(135deg,transparent_0_5px,var(--color-line)_5px_6px)]" />
    );
  return (
    <span
      className="flex min-w-0 items-center gap-1.5 border-r pr-2"
      style={{ paddingLeft: 16 + 12 * Math.min(step.depth, MAX_INDENT) }}
    >
      <StepIcon kind={step.kind as StepKind} state={step.status === "completed" ? "ended" : step.status} />
      <span className="flex-1 truncate">
        <CutAtEnd>{step.name}</CutAtEnd>
      </span>
      <span className="text-xs text-faint tabular-nums max-sm:hidden">{formatDuration(step.duration_ms)}</span>
    </span>
  );
}

/** For steps that are alike in all else, which at the usage level is most of them. */
function TokenChange({ pair: { left, right } }: { pair: Pair }): ReactElement | null {
  const [from, to] = [left && TOKENS.of(left), right && TOKENS.of(right)];
  if (from === null || to === null || from === to) return null;
  return (
    <span className="truncate tabular-nums max-sm:hidden">
      <Change from={from} to={to} format={TOKENS.format} /> tokens
    </span>
  );
}

interface PairListProps {
  comparison: Comparison;
  chosen: number;
  onChoose: (at: number) => void;
}

export function PairList({
  comparison: { pairs, first_divergence: first },
  chosen,
  onChoose,
}: PairListProps): ReactElement {
  const scroller = useRef<HTMLDivElement>(null);
  // eslint-disable-next-line react-hooks/incompatible-library -- nothing that it gives is kept between renders
  const virtualizer = useVirtualizer({
    count: pairs.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_PX,
    overscan: 12,
  });
  useEffect(() => virtualizer.scrollToIndex(chosen), [virtualizer, chosen]);
  const items = virtualizer.getVirtualItems();

  function onKeyDown(event: KeyboardEvent): void {
    const to = { ArrowDown: chosen + 1, ArrowUp: chosen - 1, Home: 0, End: pairs.length - 1 }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    onChoose(to);
  }
  return (
    <div className="flex min-h-0 min-w-0 flex-col">
      <div aria-hidden className={clsx(COLUMNS, "h-8 shrink-0 items-center border-b text-xs font-medium text-faint")}>
        <span className="px-4">Steps of A</span>
        <span className="px-4">Steps of B</span>
        <span className="px-2 max-sm:hidden">What differs</span>
      </div>
      <div
        ref={scroller}
        role="listbox"
        aria-label="Aligned steps"
        aria-activedescendant={items.some(({ index }) => index === chosen) ? `pair-${chosen}` : undefined}
        tabIndex={0}
        onKeyDown={onKeyDown}
        className="min-h-0 flex-1 overflow-y-auto -outline-offset-2"
      >
        <div className="relative" style={{ height: virtualizer.getTotalSize() }}>
          {items.map(({ index, start }) => {
            const pair = pairs[index] as Pair;
            const words = differenceWords(pair);
            return (
              <div
                key={index}
                id={`pair-${index}`}
                role="option"
                aria-selected={index === chosen}
                aria-posinset={index + 1}
                aria-setsize={pairs.length}
                onClick={() => onChoose(index)}
                style={{ top: start, height: ROW_PX }}
                className={clsx(
                  COLUMNS,
                  "absolute inset-x-0 cursor-pointer hover:bg-sunken aria-selected:bg-accent-soft",
                  words === "" && "text-muted",
                  index === first && "shadow-[inset_0_2px_var(--color-warn)]",
                )}
              >
                <StepCell step={pair.left} />
                <StepCell step={pair.right} />
                <span title={words} className="flex min-w-0 items-center gap-1.5 px-2 text-xs text-muted">
                  {words !== "" && (
                    <span className={clsx("size-1.5 shrink-0 rounded-full bg-warn", index === first && "sm:hidden")} />
                  )}
                  {index === first && (
                    <Badge tone="warn" className="max-sm:sr-only">
                      First divergence
                    </Badge>
                  )}
                  {words === "" ? (
                    <TokenChange pair={pair} />
                  ) : (
                    <span className={index === first ? "sr-only" : "truncate max-sm:sr-only"}>{words}</span>
                  )}
                </span>
              </div>
            );
          })}
        </div>
      </div>
    </div>
  );
}
