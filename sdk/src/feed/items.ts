export type Level = "names" | "usage" | "bodies";

/** Something that happened in the run, cut to the feed's level. */
export interface EventItem {
  type: "event";
  n: number;
  run_id: string;
  seq: number;
  time: string;
  /** The event's type, such as `model_called`. */
  event: string;
  component?: string;
  actor?: string;
  data: Record<string, unknown>;
  refs?: string[];
  payload?: unknown;
}

/** A piece of a step's answer. Only at `bodies`. */
export interface TextItem {
  type: "text";
  n: number;
  text: string;
  span_id?: string;
  /** The text stands in for all that the step has typed so far. */
  replace?: true;
}

/** The end of one part of the run. Most runs have one part. */
export interface DoneItem {
  type: "done";
  n: number;
  status: "completed" | "failed" | "cancelled";
  run_id: string;
}

/** The run's log was rewritten: forget every item so far, since the feed starts again from the first. */
export interface RestartItem {
  type: "dropped";
  reason: "rewritten";
}

export type FeedItem = EventItem | TextItem | DoneItem | RestartItem;
