import { labelValue } from "../../index/labels";
import { asArray, asObject, type Json, type JsonObject } from "../../json/value";
import { levelOfLabel, type OpenableKind, type OpenLabels } from "../../levels/open-labels";

/**
 * Puts the labels that a project has opened back into data that was cut. `isErased` knows the end users who were
 * erased, whom an application often repeats in a tag or in its metadata.
 */
export function withOpenLabels(
  cut: JsonObject,
  whole: Readonly<JsonObject>,
  open: OpenLabels,
  isErased: (label: string) => boolean,
): JsonObject {
  const given = asObject(whole.runglass);
  const [data, own] = [{ ...cut }, { ...asObject(cut.runglass) }];
  const stays = (value: Json | undefined, kind: OpenableKind, key?: string): value is Json =>
    value !== undefined && levelOfLabel(open, kind, key) !== "bodies" && !isErased(labelValue(value));

  for (const kind of ["user", "release", "environment"] as const) {
    const value = given[kind];
    if (stays(value, kind)) own[kind] = value;
  }
  const tags = asArray(given.tags).filter((tag) => stays(tag, "tag", labelValue(tag)));
  if (tags.length > 0) own.tags = tags;
  const entries = Object.entries(asObject(given.metadata)).filter(([key, value]) => stays(value, "metadata", key));
  if (entries.length > 0) own.metadata = Object.fromEntries(entries);
  if (data.agent === undefined && typeof whole.agent === "string" && stays(whole.agent, "agent")) {
    data.agent = whole.agent;
    // Apart from its step's name it would pass for a declared one, and show at every level.
    own.declared ??= false;
  }
  delete data.runglass;
  return Object.keys(own).length === 0 ? data : { ...data, runglass: own };
}
