// What macOS adds when it packs a folder. Only a run's events can tell whether such an output is the run's own.
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { listFiles } from "../../../evidence/files";
import { unrecordedFileOf } from "../../../evidence/litter";
import { verifyCopy } from "../../../evidence/verify";

export function isMacExtra(segments: readonly string[]): boolean {
  return segments.some((name) => name === "__MACOSX" || name === ".DS_Store" || name.startsWith("._"));
}

export async function removeMacExtras(runDir: string): Promise<void> {
  const folder = join(runDir, "output");
  const suspects = listFiles(folder).entries.filter(({ path }) => isMacExtra(path.split("/")));
  if (suspects.length === 0) return;

  const unrecorded = new Set((await verifyCopy(runDir)).output_problems.map(unrecordedFileOf));
  for (const { path } of suspects) if (unrecorded.has(path)) await rm(join(folder, path));
}
