import type { EvidenceEvent } from "../evidence/event";
import { isObject, type Json, type JsonObject } from "../json/value";
import { ALLOW_LISTS, type AllowList, type AllowLists } from "./allow-lists";
import { checkedLevel, type Level } from "./level";
import { isPlainName, isPlainSpanName } from "./plain-name";
import type { ShownEvent } from "./shown-event";

export function allowedIn(object: JsonObject, ruleFor: AllowList): JsonObject {
  const kept: JsonObject = {};
  for (const key of Object.keys(object)) {
    const value = object[key] as Json;
    if (ruleFor(key)?.(value, key)) kept[key] = value;
  }
  return kept;
}

function cutData({ type, data }: EvidenceEvent, lists: AllowLists): JsonObject {
  const kept = allowedIn(data, lists.data);
  if (type === "span_recorded") {
    if (isPlainSpanName(data.name)) kept.name = data.name as string;
    if (isObject(data.attributes)) kept.attributes = allowedIn(data.attributes, lists.attributes);
  }
  return kept;
}

/**
 * An event exactly as provevi shows it at `level`. The site uses `cutTo`. `payload` is the value of the event's payload,
 * where it is at hand; it shows at `bodies` only. The result shares its values with the event.
 */
export function shownAt(event: EvidenceEvent, level: Level, payload?: Json): ShownEvent {
  const { run_id, seq, time, type, component, actor, refs } = event;
  if (level === "bodies") {
    const whole: ShownEvent = {
      type: "event",
      run_id,
      seq,
      time,
      event: type,
      component,
      actor,
      data: event.data,
      refs,
    };
    if (event.payload !== null && payload !== undefined) whole.payload = payload;
    return whole;
  }

  checkedLevel(level);
  const shown: ShownEvent = { type: "event", run_id, seq, time, event: type, data: cutData(event, ALLOW_LISTS[level]) };
  if (isPlainName(component)) shown.component = component;
  if (isPlainName(actor)) shown.actor = actor;
  return shown;
}
