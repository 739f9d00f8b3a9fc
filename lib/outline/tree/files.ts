import { asArray, asObject, asString } from "../../json/value";
import type { Tree } from "./tree";

export interface TouchedFile {
  path: string;
  changes: number;
  /** The last call that changed it, or else the last that read it. */
  step: string;
}

/** The changed files first. A call that failed touched nothing. */
export function filesTouchedIn({ nodes }: Tree): TouchedFile[] {
  const files = new Map<string, TouchedFile>();
  for (const { step } of nodes.filter((node) => node.step.kind === "tool" && !node.step.failed)) {
    const { read, changed } = asObject(asObject(step.records.at(-1)?.item.data.runglass).files);
    for (const path of asArray(changed ?? read).flatMap((each) => asString(each) ?? [])) {
      const changes = files.get(path)?.changes ?? 0;
      if (changed !== undefined || changes === 0)
        files.set(path, { path, changes: changes + Number(changed !== undefined), step: step.id });
    }
  }
  return [...files.values()].sort((left, right) => Number(right.changes > 0) - Number(left.changes > 0));
}
