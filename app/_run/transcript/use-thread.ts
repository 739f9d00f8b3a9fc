import { useRef, useState } from "react";
import { api } from "@/app/_ui/api";
import { useLoaded, type Loaded } from "@/app/_ui/use-loaded";
import { lowerOf, type Level } from "@/lib/levels/level";
import type { RunExchanges } from "@/lib/reader/exchange-view";
import type { RunView } from "@/lib/reader/run-view";
import { sourceUrl, type RunSource } from "../data/source";
import type { Related } from "../data/use-related";
import { useScene } from "../scene";
import { loadExchanges } from "./use-exchanges";

const PAGE = 10;

export interface ThreadRun {
  run: RunView;
  /** Null for a run that could not be read. */
  said: RunExchanges | null;
}

export interface Side {
  runs: ThreadRun[];
  /** How many lie beyond these. */
  left: number;
}

interface Thread extends Loaded<{ before: Side; after: Side }> {
  showMore: (side: "before" | "after") => void;
}

function sourceAt(level: Level, { project, id, level: own }: RunView): RunSource {
  return { project, id, level: lowerOf(own, level) ?? own };
}

/** Reads what was said in a run, and again only once the run has changed. */
export function useExchangeReader(level: Level): (run: RunView, signal: AbortSignal) => Promise<ThreadRun> {
  const held = useRef(new Map<string, RunExchanges>());
  return async (run, signal) => {
    const key = [run.id, run.level, run.status, run.steps, run.bodies_erased_at].join(" ");
    const said = held.current.get(key) ?? (await loadExchanges(sourceAt(level, run), signal).catch(() => null));
    if (said !== null) held.current.set(key, said);
    return { run, said };
  };
}

/** The runs on either side of this one in its thread, a page at a time. */
export function useThread(isShown: boolean): Thread {
  const { run, source, related } = useScene();
  const [reach, setReach] = useState({ before: PAGE, after: PAGE });
  const saidIn = useExchangeReader(source.level);

  /** Nearest first. One reply lists only so many neighbours, so the furthest of them is asked for its own. */
  async function runsOn(side: "before" | "after", signal: AbortSignal): Promise<RunView[]> {
    const beyond = ({ thread }: Related, from: RunView): RunView[] => {
      const at = thread.findIndex(({ id }) => id === from.id);
      return at === -1 ? [] : side === "before" ? thread.slice(0, at).reverse() : thread.slice(at + 1);
    };
    const runs = beyond(related, run);
    for (let last = runs.at(-1); last && runs.length < Math.min(reach[side], counts[side]);) {
      const more = beyond(
        await api<Related>("GET", sourceUrl(sourceAt(source.level, last), "/related"), undefined, signal),
        last,
      );
      runs.push(...more);
      last = more.at(-1);
    }
    return runs.slice(0, reach[side]);
  }

  const counts = { before: related.thread_before, after: related.thread_after };
  const key = [reach.before, reach.after, ...related.thread.map(({ id, status }) => id + status)].join(" ");
  const loaded = useLoaded(isShown ? key : null, async (signal) => {
    const sideOf = async (side: "before" | "after"): Promise<Side> => {
      const runs = await Promise.all((await runsOn(side, signal)).map((other) => saidIn(other, signal)));
      return { runs: side === "before" ? runs.reverse() : runs, left: Math.max(0, counts[side] - runs.length) };
    };
    const [before, after] = await Promise.all([sideOf("before"), sideOf("after")]);
    return { before, after };
  });
  return { ...loaded, showMore: (side) => setReach({ ...reach, [side]: reach[side] + 5 * PAGE }) };
}
