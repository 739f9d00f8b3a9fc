import type { Outcome } from "../evidence/event";
import type { ShownEvent } from "../levels/shown-event";

export interface EventItem extends ShownEvent {
  n: number;
}

export interface TextItem {
  type: "text";
  n: number;
  text: string;
  /** In the feed only, since steps can stream at the same time. */
  span_id?: string;
  /** The text stands in for all that the step has typed so far. */
  replace?: true;
}

export interface DoneItem {
  type: "done";
  n: number;
  status: Outcome;
  run_id: string;
}

/** Why a stream ended early. After `shutdown` and `error` a reader resumes; after `rewritten` it starts again. */
export type DropReason = "access" | "rewritten" | "deleted" | "broken" | "shutdown" | "error";

export interface DroppedItem {
  type: "dropped";
  reason: DropReason;
}

export type ReplayItem = EventItem | TextItem | DoneItem;
export type FeedItem = ReplayItem | DroppedItem;
