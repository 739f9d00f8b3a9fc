// A run's tree as a commit can afford it, whatever the run's length.
import type { EvidenceEvent } from "../../evidence/event";
import { cutTo } from "../../levels/cut";
import type { Level } from "../../levels/level";
import { Outline } from "../../outline/tree/outline";
import { treeOf, type Tree } from "../../outline/tree/tree";
import type { RunDraft } from "../draft/draft";
import { readExcerpt } from "../log/read-excerpt";

/** A longer log is read at its two ends, and where its root, its last call and its failed steps stand. */
const REACH = 500;

function rangesOf({ head, summary }: RunDraft): [from: number, to: number][] {
  const events = head.eventsBefore;
  if (events <= 2 * REACH) return [[0, events]];
  const { root, remoteRoots, lastCall, triage } = summary;
  const placed = [root ?? remoteRoots.at(-1), lastCall].flatMap((step) => step?.position ?? []);
  const between = [...new Set([...placed, ...(triage.failedAt ?? [])])]
    .filter((position) => position >= REACH && position < events - REACH)
    .sort((left, right) => left - right);
  return [[0, REACH], ...between.map((at): [number, number] => [at, at + 1]), [events - REACH, events]];
}

/** Reads the log once, for a tree at any level. */
export async function excerptTreesOf(draft: RunDraft): Promise<(level: Level) => Tree> {
  const events = new Map<number, EvidenceEvent>();
  const storedEvents = draft.head.eventsBefore - draft.added.size;
  for (const [from, to] of rangesOf(draft)) {
    if (draft.stored !== null && from < storedEvents) {
      for await (const { event, position } of readExcerpt(draft.tx, draft.stored.key, from, to))
        events.set(position, event);
    }
    for (let position = Math.max(from, storedEvents); position < to; position++) {
      const added = draft.added.get(position);
      if (added !== undefined) events.set(position, added.event);
    }
  }
  return (level) => {
    const outline = new Outline();
    for (const [position, event] of events) outline.add({ ...cutTo(event, level), n: position + 1 });
    return treeOf(outline);
  };
}
