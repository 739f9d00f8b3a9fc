import { storable } from "../db/sql";
import { labelHash, type HashedKind } from "../db/label-hash";
import { stringifyJson } from "../json/stringify";
import { asArray, asObject, type Json, type JsonObject } from "../json/value";
import { reaches, type Level } from "../levels/level";
import { clip } from "../outline/clip";
import type { Secrets } from "../site/secrets";

const MAX_LABEL = 300;
const MAX_METADATA_LABELS = 50;

/** The level of each kind of label, by default: ask `labelLevelsOf`. A `metadata` label is `key=value`. */
export const LABEL_LEVELS = {
  model: "names",
  tool: "names",
  node: "names",
  graph_node: "names",
  user: "bodies",
  tag: "bodies",
  environment: "bodies",
  release: "bodies",
  metadata: "bodies",
} as const satisfies Record<string, Level>;

export const USER_HASH = "user hash";

/** A run is listed under one thread at most, and has this label for any other that it can be deleted by. */
export const THREAD_HASH = "thread hash";

export const END_USER_KINDS = ["user", USER_HASH];

export const NO_END_USER = { labels: { none: { kind: { in: END_USER_KINDS } } } };

/** The hash of a deleted parent's or earlier turn's end user. It is in no log, so a reindex and an erasure must keep it. */
export const INHERITED_USER = "inherited user hash";

export type LabelKind = keyof typeof LABEL_LEVELS;
const MAY_BE_HIDDEN = ["model", "tool", "node", "graph_node", "flag"] as const;
/**
 * A value that may give content away has a `hidden` label, which only `bodies` reads. A `hash` finds a value that is
 * masked or erased, or a thread that the run is not listed under, and no reader is shown it. A `cut` node is one that
 * the run's graph has only below `bodies`, where names are missing.
 */
export type StoredKind =
  LabelKind | "flag" | `hidden ${(typeof MAY_BE_HIDDEN)[number]}` | `${HashedKind} hash` | "cut graph_node";
export type Label = [kind: StoredKind, value: string];

/** The kinds of label that a filter by `kind` reads at a level. Whether it may is for `labelLevelsOf` to say. */
export function storedKindsOf(kind: LabelKind | "flag", level: Level): StoredKind[] {
  if (kind === "graph_node" && !reaches(level, "bodies")) return [kind, "cut graph_node"];
  const hidden = MAY_BE_HIDDEN.find((each) => each === kind);
  return hidden !== undefined && reaches(level, "bodies") ? [kind, `hidden ${hidden}`] : [kind];
}

/** A value as the index holds it. A filter passes its value through this too. */
export function labelValue(value: Json): string {
  return storable(clip(typeof value === "string" ? value : stringifyJson(value), MAX_LABEL));
}

/** A run of an end user or a tag has one of these, or both. */
export function labelsFinding(
  secrets: Secrets,
  project: string,
  kind: HashedKind & LabelKind,
  value: string,
): { kind: StoredKind; value: string }[] {
  return [
    { kind, value },
    { kind: `${kind} hash`, value: labelHash(secrets, project, kind, value) },
  ];
}

/** The labels in the `runglass` key of an event that is shown whole. */
export function labelsIn(own: Readonly<JsonObject>): Label[] {
  const labels: Label[] = [];
  for (const kind of ["user", "environment", "release"] as const) {
    const value = own[kind] ?? null;
    if (value !== null) labels.push([kind, labelValue(value)]);
  }
  if (typeof own.user_hash === "string") labels.push([USER_HASH, labelValue(own.user_hash)]);
  // Every tag, since a deletion goes by them.
  for (const tag of asArray(own.tags)) labels.push(["tag", labelValue(tag)]);
  for (const hash of asArray(own.tag_hashes)) labels.push(["tag hash", labelValue(hash)]);
  for (const [key, value] of Object.entries(asObject(own.metadata)).slice(0, MAX_METADATA_LABELS)) {
    labels.push(["metadata", labelValue(`${key}=${labelValue(value)}`)]);
  }
  return labels;
}
