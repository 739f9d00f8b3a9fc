import { errorClassOf } from "../evidence/error";
import type { EvidenceEvent } from "../evidence/event";
import { asObject, isObject, type Json, type JsonObject } from "../json/value";
import { ALLOW_LISTS } from "./allow-lists";
import { hasKeyPrefix, isIdentifier } from "./identifier";
import type { Level } from "./level";
import { NAME_KEYS, ROLES, shownName, showsOwnName } from "./names";
import { allowedIn, shownAt } from "./shown-at";
import type { ShownEvent } from "./shown-event";

function givesAway(value: Json | undefined, key: string): boolean {
  if (Array.isArray(value)) return value.some((item) => givesAway(item, key));
  const kind = NAME_KEYS.get(key);
  if (kind !== undefined) return value !== null && !isIdentifier(value, kind);
  return typeof value === "string" && hasKeyPrefix(value);
}

/** Takes out what provevi lets through although it may be content. */
function withhold(shown: JsonObject): void {
  for (const key in shown) if (givesAway(shown[key], key)) Reflect.deleteProperty(shown, key);
}

/**
 * An event as `level` sees it on the site. This alone decides what a level reveals there. It starts from what provevi
 * shows, takes out what gives content away, and adds only under `data.runglass`.
 */
export function cutTo(event: EvidenceEvent, level: Level, payload?: Json): ShownEvent {
  const shown = shownAt(event, level, payload);
  if (level === "bodies") return shown;

  const { data } = shown;
  const given = asObject(event.data.runglass);
  const own = allowedIn(given, ALLOW_LISTS[level].runglass);
  withhold(data);
  // The hash of an input or an output confirms a guess at it.
  delete data.sha256;
  if (isObject(data.attributes)) withhold(data.attributes);
  if (givesAway(shown.component, "component")) delete shown.component;
  if (givesAway(shown.actor, "actor")) delete shown.actor;

  // provrun's authors count on provevi's levels, so of the lines that it wrote no further name shows.
  const mayAdd = event.actor === "runglass";
  for (const role of ROLES) {
    const name = shownName(event, role);
    if (name === undefined) Reflect.deleteProperty(data, role);
    else if (mayAdd && data[role] === undefined) own[role] = name;
  }
  const spanName = event.type === "span_recorded" ? event.data.name : undefined;
  if (!showsOwnName(event, spanName)) delete data.name;
  else if (mayAdd && data.name === undefined) own.name = spanName;
  if (showsOwnName(event, given.name)) own.name = given.name;
  const errorClass = mayAdd && event.data.error !== undefined ? errorClassOf(event.data) : null;
  if (isIdentifier(errorClass, "declared")) own.error_class = errorClass;

  if (Object.keys(own).length > 0) data.runglass = own;
  return shown;
}
