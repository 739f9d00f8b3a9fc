import { useEffect, useState } from "react";
import { soughtBy, wordsHeld } from "@/lib/features/search/in-run";
import { useIsVisible } from "@/app/_ui/use-media";
import { feedOf, type RunSource } from "./source";

const TYPING_PAUSE_MS = 300;
const NONE: BodyMatches["found"] = new Map();

export interface BodyMatches {
  /** Which of the words an event holds, by its `n`. */
  found: ReadonlyMap<number, readonly number[]>;
  /** The last `n` that was looked at. */
  through: number;
}

/** The page holds no payloads, so finding words in them reads the feed again, with what each adds, and keeps none. */
export function useBodyMatches(source: RunSource, query: string): BodyMatches {
  const [matches, setMatches] = useState({ query: "", found: NONE, through: 0 });
  const visible = useIsVisible();
  const wanted = source.level === "bodies" && query.trim() !== "";

  useEffect(() => {
    if (!wanted || !visible) return;
    const reading = new AbortController();
    let report: ReturnType<typeof setTimeout> | undefined;

    async function scan(): Promise<void> {
      const sought = soughtBy(query);
      const found = new Map<number, number[]>();
      let through = 0;
      for await (const batch of feedOf(source, { payloads: "new", signal: reading.signal }).batches()) {
        if (reading.signal.aborted) return;
        for (const item of batch) {
          if (item.type !== "dropped") through = item.n;
          if (item.type !== "event") continue;
          // Ids and times would match any few digits.
          const { span_id, parent_span_id, trace_id, started_at, ...told } = item.data;
          const held = wordsHeld([told, item.refs ?? null, item.payload ?? null], sought);
          if (held.length > 0) found.set(item.n, held);
        }
        report ??= setTimeout(() => {
          report = undefined;
          setMatches({ query, found: new Map(found), through });
        }, 100);
        await new Promise((resolve) => setTimeout(resolve));
      }
    }

    // A refusal ends the page's own feed too, which says why.
    const pause = setTimeout(() => scan().catch(() => {}), TYPING_PAUSE_MS);
    return () => {
      reading.abort();
      clearTimeout(pause);
      clearTimeout(report);
    };
  }, [source, query, wanted, visible]);

  if (!wanted) return { found: NONE, through: Infinity };
  return matches.query === query ? matches : { found: NONE, through: 0 };
}
