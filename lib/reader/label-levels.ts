import { LABEL_LEVELS, type LabelKind } from "../index/labels";
import type { Level } from "../levels/level";

/** The level from which a label may be read, filtered and grouped by. For `metadata`, `key` names the key. */
export type LabelLevels = (kind: LabelKind, key?: string) => Level;

/** The one place that decides a label's level in a project. */
export async function labelLevelsOf(_project: string): Promise<LabelLevels> {
  return (kind) => LABEL_LEVELS[kind];
}

/** The key of a `metadata` label's `key=value`. */
export function metadataKeyOf(label: string): string {
  return label.split("=", 1)[0] ?? "";
}
