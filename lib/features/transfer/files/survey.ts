import { isArchiveName, mayBeBlank } from "../../../sources/files/layout";
import { findFiles } from "./find-files";
import { identify, type KnownFile, type UnknownFile } from "./identify";

export interface Survey {
  known: KnownFile[];
  unknown: UnknownFile[];
}

const NOT_TAKEN = "It is a run folder that is not directly in the given folder, or has no evidence/events.jsonl.";

/** The logs and exports at a path, and what else is there. Among run folders alone, only what may hold runs is told. */
export async function survey(path: string, runDirs: readonly string[], maxInflatedBytes?: number): Promise<Survey> {
  const { known, unknown }: Survey = { known: [], unknown: [] };
  const runFolders = new Set<string>();
  for (const found of findFiles(path, { runFolders })) {
    const file = await identify(found, maxInflatedBytes);
    if (file.kind !== "unknown") known.push(file);
    else if (file.isNamed || !file.isBlank || !mayBeBlank(file.path)) unknown.push(file);
  }
  const told = runDirs.length > 0 && known.length === 0 ? unknown.filter((file) => isArchiveName(file.path)) : unknown;
  for (const dir of runDirs) runFolders.delete(dir);
  for (const dir of runFolders) told.push({ kind: "unknown", path: dir, root: path, isNamed: true, reason: NOT_TAKEN });
  return { known, unknown: told };
}
