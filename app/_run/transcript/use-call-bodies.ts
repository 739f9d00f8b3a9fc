import { useRef } from "react";
import { useLoaded, type Loaded } from "@/app/_ui/use-loaded";
import type { EventItem } from "@/lib/feed/items";
import type { Json } from "@/lib/json/value";
import { bodyOf, bodyRecords } from "@/lib/outline/tree/body";
import type { TreeNode } from "@/lib/outline/tree/tree";
import { eventUrl, loadEvent } from "../data/source";
import { useScene } from "../scene";

/** The bodies of the calls in view, by their ids. Each event is fetched once while it stays in view. */
export function useCallBodies(calls: readonly TreeNode[]): Loaded<Map<string, Json | undefined>> {
  const { source } = useScene();
  const held = useRef(new Map<string, EventItem>());
  const wanted = (source.level === "bodies" ? calls : []).map(({ step }) => ({
    id: step.id,
    urls: bodyRecords(step).map((record) => eventUrl(source, record, step.kind === "model" ? { history: "omit" } : {})),
  }));
  const urls = wanted.flatMap((call) => call.urls);

  return useLoaded(urls.length === 0 ? null : urls.join(" "), async (signal) => {
    const events = held.current;
    await Promise.all(
      urls.filter((url) => !events.has(url)).map(async (url) => events.set(url, await loadEvent(url, signal))),
    );
    const inView = new Set(urls);
    for (const url of events.keys()) if (!signal.aborted && !inView.has(url)) events.delete(url);
    return new Map(wanted.map((call) => [call.id, bodyOf(call.urls.flatMap((url) => events.get(url) ?? []))]));
  });
}
