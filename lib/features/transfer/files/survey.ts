import { findFiles } from "./find-files";
import { identify, type KnownFile, type UnknownFile } from "./identify";

export interface Survey {
  known: KnownFile[];
  unknown: UnknownFile[];
}

/** The logs and exports at a path, and the other files there. Among run folders alone, those are nobody's concern. */
export async function survey(path: string, runDirs: readonly string[], maxInflatedBytes?: number): Promise<Survey> {
  const { known, unknown }: Survey = { known: [], unknown: [] };
  for (const found of findFiles(path)) {
    const file = await identify(found, maxInflatedBytes);
    if (file.kind !== "unknown") known.push(file);
    else if (file.isNamed || !file.isBlank || !file.path.endsWith(".jsonl")) unknown.push(file);
  }
  return { known, unknown: runDirs.length > 0 && known.length === 0 ? [] : unknown };
}
