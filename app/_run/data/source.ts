import { request } from "@/app/_ui/api";
import { runApiPath, withQuery } from "@/app/_ui/paths";
import type { EventItem, FeedItem } from "@/lib/feed/items";
import { MAX_JSON_DEPTH } from "@/lib/errors/limits";
import { parseJson } from "@/lib/json/parse";
import { toDouble } from "@/lib/json/value";
import type { Level } from "@/lib/levels/level";
import type { StepRecord } from "@/lib/outline/tree/step";
import { openFeed, type Feed, type FeedOptions } from "@/sdk/src/feed";

/** A run, and the terms on which this page reads it. */
export interface RunSource {
  project: string;
  id: string;
  level: Level;
  share?: string;
  unverified?: boolean;
}

export function sourceUrl(source: RunSource, path = "", query: Record<string, string | number> = {}): string {
  const { level, share, unverified } = source;
  const hasEvents = /^\/(?:feed|events)/.test(path);
  return withQuery(runApiPath(source) + path, {
    level,
    share,
    unverified: hasEvents && unverified ? 1 : null,
    ...query,
  });
}

// An item wraps data that may itself be nested to the limit.
export function parseItem(text: string): FeedItem {
  return parseJson(text, MAX_JSON_DEPTH + 2) as unknown as FeedItem;
}

export function feedOf({ id, ...terms }: RunSource, options: Partial<FeedOptions<FeedItem>>): Feed<FeedItem> {
  return openFeed({ ...terms, run: id, parse: parseItem, ...options });
}

export function eventUrl(source: RunSource, { item, part }: StepRecord, query: { history?: "omit" } = {}): string {
  return sourceUrl(source, `/events/${toDouble(item.seq)}`, { part, ...query });
}

/** The event with its payload. */
export async function loadEvent(url: string, signal: AbortSignal): Promise<EventItem> {
  return parseItem(await (await request(url, { signal })).text()) as EventItem;
}
