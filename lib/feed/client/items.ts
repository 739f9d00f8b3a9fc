// The site's own item types, as `JSON.parse` gives them.
import type { DoneItem, DroppedItem, TextItem } from "../items";
import type { ShownEvent } from "../../levels/shown-event";

export type { DoneItem, TextItem };
export type { Level } from "../../levels/level";

/** Something that happened in the run, cut to the feed's level. */
export interface ClientEventItem extends Omit<ShownEvent, "seq" | "data" | "payload"> {
  n: number;
  seq: number;
  data: Record<string, unknown>;
  payload?: unknown;
}

/** The run's log was rewritten: forget every item so far, since the feed starts again from the first. */
export interface RestartItem extends DroppedItem {
  reason: "rewritten";
}

export type ClientFeedItem = ClientEventItem | TextItem | DoneItem | RestartItem;
