import { useMemo, useState, type ReactElement } from "react";
import { formatCompact, formatCount } from "@/app/_ui/format";
import { contextSizesOf, thinned, type ContextSize } from "@/lib/outline/tree/context";
import { Block } from "../content/block";
import { useScene } from "../scene";

const FEWEST_CALLS = 4;
const MOST_BARS = 80;

function percent(part: number, whole: number): string {
  return `${whole === 0 ? 0 : Math.round((100 * Math.min(part, whole)) / whole)}%`;
}

function cacheWords(cached: number | null, input: number): string {
  return cached === null ? "" : `, ${percent(cached, input)} from the cache`;
}

function wordsOf({ call, input, cached }: ContextSize): string {
  return `Call ${formatCount(call)}: ${formatCompact(input)} tokens${cacheWords(cached, input)}`;
}

/** How the context grew over a long run, and where the cache missed. Below `usage` the tree has no counts. */
export function ContextChart(): ReactElement | null {
  const { whole, choose } = useScene();
  const all = useMemo(() => contextSizesOf(whole), [whole]);
  const sizes = useMemo(() => thinned(all, MOST_BARS), [all]);
  const [pointed, setPointed] = useState<ContextSize | null>(null);
  if (all.length < FEWEST_CALLS) return null;

  const largest = all.reduce((most, { input }) => Math.max(most, input), 0);
  const isCacheKnown = all.some(({ cached }) => cached !== null);
  const sum = (key: "input" | "cached"): number => all.reduce((total, size) => total + (size[key] ?? 0), 0);
  const overall = `Up to ${formatCompact(largest)} tokens${cacheWords(isCacheKnown ? sum("cached") : null, sum("input"))}`;
  return (
    <Block
      title="Context by call"
      aside={<span className="ml-auto truncate">{pointed ? wordsOf(pointed) : overall}</span>}
    >
      <div className="flex h-16 gap-px border-b" onPointerLeave={() => setPointed(null)}>
        {sizes.map((size) => (
          <button
            key={size.step}
            type="button"
            // The tree has the same calls for the keyboard.
            tabIndex={-1}
            aria-label={wordsOf(size)}
            onPointerEnter={() => setPointed(size)}
            onClick={() => choose(size.step)}
            className="flex min-w-0 flex-1 items-end hover:bg-hover"
          >
            <span style={{ height: percent(size.input, largest) }} className="flex min-h-px w-full flex-col">
              <span className="flex-1 bg-accent-solid" />
              <span style={{ height: percent(size.cached ?? 0, size.input) }} className="bg-accent-solid/30" />
            </span>
          </button>
        ))}
      </div>
      <p className="mt-1.5 flex items-center gap-1.5 text-xs text-faint">
        {isCacheKnown ? (
          <>
            <span className="size-2 rounded-xs bg-accent-solid" /> Read anew
            <span className="ml-2 size-2 rounded-xs bg-accent-solid/30" /> From the cache
          </>
        ) : (
          "No use of a cache was reported"
        )}
        <span className="ml-auto">{formatCount(all.length)} calls</span>
      </p>
    </Block>
  );
}
