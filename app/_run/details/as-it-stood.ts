import type { EventItem } from "@/lib/feed/items";
import { asObject } from "@/lib/json/value";

const INPUT_KEYS = new Set(["request", "instructions", "prompt", "args", "input", "query"]);

export function isStart({ event }: EventItem): boolean {
  return event === "step_started" || event === "run_created";
}

/** A step's events before it had ended. Many clients send only the end, so what that says of the input is kept. */
export function beforeEnd(events: readonly EventItem[]): EventItem[] {
  return events.map((event) => {
    if (isStart(event)) return event;
    const input = Object.entries(asObject(event.payload)).filter(([key]) => INPUT_KEYS.has(key));
    return { ...event, payload: input.length === 0 ? undefined : Object.fromEntries(input) };
  });
}
