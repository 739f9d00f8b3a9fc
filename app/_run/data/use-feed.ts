import { useEffect, useRef, useState } from "react";
import { useIsVisible } from "@/app/_ui/use-media";
import { messageOf } from "@/lib/errors/refusal";
import { Outline } from "@/lib/outline/tree/outline";
import type { FeedState } from "@/sdk/src/feed";
import { feedOf, parseItem, type RunSource } from "./source";

export interface FollowedRun {
  /** A new object whenever events were added, and the same one when only text was. */
  grown: { outline: Outline; events: number };
  state: FeedState;
  /** Why the server refused to go on. */
  refusal: string | null;
}

const LONGEST_TASK_MS = 12;

/** Drawing costs more the longer the run, so a long one is drawn less often. */
function redrawMs(outline: Outline): number {
  return 30 + outline.steps.size / 100;
}

function grownFrom(opening: string): FollowedRun["grown"] {
  const outline = new Outline();
  for (const item of opening.split("\n").filter(Boolean).map(parseItem)) if (item.type !== "dropped") outline.add(item);
  return { outline, events: outline.events };
}

/** Follows a run's feed into an outline, on from its opening, for as long as the tab is visible. */
export function useFeed(source: RunSource, opening: string, stay: boolean): FollowedRun {
  const [followed, setFollowed] = useState<FollowedRun>(() => ({
    grown: grownFrom(opening),
    state: "connecting",
    refusal: null,
  }));
  const held = useRef(followed.grown.outline);
  const heldLog = useRef<string>(undefined);
  const visible = useIsVisible();

  useEffect(() => {
    if (!visible) return;
    const reading = new AbortController();
    let timer: ReturnType<typeof setTimeout> | undefined;
    let drawnAt = 0;

    function draw(): void {
      timer = undefined;
      drawnAt = performance.now();
      const outline = held.current;
      const { events } = outline;
      setFollowed((last) => ({
        ...last,
        grown: last.grown.outline === outline && last.grown.events === events ? last.grown : { outline, events },
      }));
    }

    async function read(): Promise<void> {
      const onState = (state: FeedState): void => setFollowed((last) => ({ ...last, state }));
      const feed = feedOf(source, {
        payloads: "omit",
        stay,
        after: held.current.after,
        log: heldLog.current,
        signal: reading.signal,
        onState,
      });
      let restedAt = performance.now();
      for await (const batch of feed.batches()) {
        if (reading.signal.aborted) return;
        heldLog.current = feed.log;
        for (const item of batch) {
          if (item.type === "dropped") held.current = new Outline();
          else held.current.add(item);
        }
        timer ??= setTimeout(draw, drawnAt + redrawMs(held.current) - performance.now());
        // Chunks that have already arrived are read without a pause, which would keep the page from painting.
        if (performance.now() - restedAt > LONGEST_TASK_MS) {
          await new Promise((resolve) => setTimeout(resolve));
          restedAt = performance.now();
        }
      }
    }

    read().catch((error: unknown) => setFollowed((last) => ({ ...last, refusal: messageOf(error) })));
    return () => {
      reading.abort();
      clearTimeout(timer);
      if (timer !== undefined) draw();
    };
  }, [source, stay, visible]);

  return followed;
}
