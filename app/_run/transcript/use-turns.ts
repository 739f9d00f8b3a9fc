import { useMemo, useRef } from "react";
import { useLoaded, type Loaded } from "@/app/_ui/use-loaded";
import type { EventItem } from "@/lib/feed/items";
import type { Json } from "@/lib/json/value";
import { lowerOf } from "@/lib/levels/level";
import type { Conversation } from "@/lib/outline/conversation/message";
import { conversationOf } from "@/lib/outline/conversation/read";
import { Outline } from "@/lib/outline/tree/outline";
import { Transcriber, turnsOf } from "@/lib/outline/tree/transcript";
import { treeOf, type TreeNode } from "@/lib/outline/tree/tree";
import type { RunView } from "@/lib/reader/run-view";
import { eventUrl, feedOf, loadEvent, type RunSource } from "../data/source";
import { bodyOf, bodyRecords } from "../details/body";
import { useScene } from "../scene";

export interface Turn {
  key: string;
  run: RunView;
  source: RunSource;
  node: TreeNode;
}

export interface TurnBody {
  body: Json | undefined;
  /** What this call adds to the conversation. */
  fresh: Conversation;
}

/** How long an open run's feed may be silent before what came so far is taken as all there is. */
const CAUGHT_UP_MS = 1000;

function turnsFor(run: RunView, source: RunSource, nodes: readonly TreeNode[]): Turn[] {
  return nodes.map((node) => ({ key: `${run.id} ${node.step.id}`, run, source, node }));
}

async function loadTurns(run: RunView, viewed: RunSource, signal: AbortSignal): Promise<Turn[]> {
  const source = { project: run.project, id: run.id, level: lowerOf(run.level, viewed.level) ?? run.level };
  const outline = new Outline();
  const caughtUp = new AbortController();
  let silence: ReturnType<typeof setTimeout> | undefined;
  for await (const item of feedOf(source, { payloads: "omit", signal: AbortSignal.any([signal, caughtUp.signal]) })) {
    if (item.type !== "dropped") outline.add(item);
    clearTimeout(silence);
    if (run.evidence === "open") silence = setTimeout(() => caughtUp.abort(), CAUGHT_UP_MS);
  }
  return turnsFor(run, source, turnsOf(treeOf(outline)));
}

/** This run's calls, or those of every run in its thread. */
export function useTurns(wholeThread: boolean): { turns: Turn[]; others: Loaded<unknown> } {
  const { run, source, whole, related } = useScene();
  const own = useMemo(() => turnsFor(run, source, turnsOf(whole)), [run, source, whole]);
  const { thread } = related;

  const others = useLoaded(wholeThread ? thread.map(({ id }) => id).join(" ") : null, async (signal) => {
    const byRun = new Map<string, Turn[]>();
    for (const other of thread) {
      if (other.id !== run.id && other.evidence !== "broken")
        byRun.set(other.id, await loadTurns(other, source, signal));
    }
    return byRun;
  });
  const byRun = wholeThread ? others.value : undefined;
  const turns = useMemo(
    () => (byRun ? thread.flatMap(({ id }) => (id === run.id ? own : (byRun.get(id) ?? []))) : own),
    [byRun, thread, run.id, own],
  );
  return { turns, others };
}

/** The bodies of the turns in view, by their keys. Each event is fetched once while it stays in view. */
export function useTurnBodies(turns: readonly Turn[], toolSteps: boolean): Loaded<Map<string, TurnBody>> {
  const held = useRef(new Map<string, EventItem>());
  const wanted = turns
    .filter(({ source }) => source.level === "bodies")
    .map(({ key, source, node }) => ({
      key,
      isModel: node.step.kind === "model",
      urls: bodyRecords(node.step).map((record) => eventUrl(source, record)),
    }));
  const urls = wanted.flatMap((turn) => turn.urls);

  return useLoaded(urls.length === 0 ? null : urls.join(" "), async (signal) => {
    const events = held.current;
    await Promise.all(
      urls.filter((url) => !events.has(url)).map(async (url) => events.set(url, await loadEvent(url, signal))),
    );
    const inView = new Set(urls);
    for (const url of events.keys()) if (!signal.aborted && !inView.has(url)) events.delete(url);

    const transcriber = new Transcriber(toolSteps);
    return new Map(
      wanted.map((turn) => {
        const body = bodyOf(turn.urls.flatMap((url) => events.get(url) ?? []));
        return [turn.key, { body, fresh: transcriber.next(conversationOf(turn.isModel ? body : undefined)) }];
      }),
    );
  });
}
