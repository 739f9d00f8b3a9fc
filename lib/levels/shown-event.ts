import type { Json, JsonNumber, JsonObject } from "../json/value";

/** An event as one level sees it. */
export interface ShownEvent {
  type: "event";
  run_id: string;
  seq: JsonNumber;
  time: string;
  event: string;
  component?: string;
  actor?: string;
  data: JsonObject;
  refs?: string[];
  payload?: Json;
}
