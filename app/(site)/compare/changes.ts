import { diffLines, diffWordsWithSpace, type Change } from "diff";

const TIME_LIMIT_MS = 150;

/** A stretch of both texts. The two are equal where nothing changed. */
export interface Stretch {
  left: string;
  right: string;
  isChanged: boolean;
}

/** By words where that is quick, else by lines, else as two wholes. */
function changesOf(left: string, right: string): Pick<Change, "value" | "added" | "removed">[] {
  return (
    diffWordsWithSpace(left, right, { timeout: TIME_LIMIT_MS }) ??
    diffLines(left, right, { timeout: TIME_LIMIT_MS }) ?? [
      { value: left, added: false, removed: true },
      { value: right, added: true, removed: false },
    ]
  );
}

/** A space between two changed words counts as changed, so that a rewritten phrase is marked as one. */
export function stretchesOf(left: string, right: string): Stretch[] {
  const changes = changesOf(left, right);
  const stretches: Stretch[] = [];
  for (const [at, { value, added, removed }] of changes.entries()) {
    const isChanged = added || removed || (value === " " && at > 0 && at < changes.length - 1);
    if (stretches.at(-1)?.isChanged !== isChanged) stretches.push({ left: "", right: "", isChanged });
    const last = stretches.at(-1) as Stretch;
    if (!added) last.left += value;
    if (!removed) last.right += value;
  }
  return stretches;
}
