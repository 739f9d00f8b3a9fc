// Undoes what macOS does to a run's outputs as it packs them. Only the run's events can tell what that was.
import { mkdir, rename, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { listFiles } from "../../../evidence/files";
import { unrecordedFileOf } from "../../../evidence/litter";
import { alteredOutputOf } from "../../../evidence/outputs";
import { verifyWithOutputs } from "../../../evidence/verify";

/** What macOS adds when it packs a folder. */
export function isMacExtra(segments: readonly string[]): boolean {
  return segments.some((name) => name === "__MACOSX" || name === ".DS_Store" || name.startsWith("._"));
}

/** Removes its extra files, and joins again the accents that it split from their letters. */
export async function restoreOutputs(runDir: string): Promise<void> {
  const folder = join(runDir, "output");
  const paths = listFiles(folder).entries.map(({ path }) => path);
  const suspects = paths.filter((path) => isMacExtra(path.split("/")) || path !== path.normalize());
  if (suspects.length === 0) return;

  const { output_problems: problems } = await verifyWithOutputs(runDir);
  const unrecorded = new Set(problems.map(unrecordedFileOf));
  const missing = new Set(problems.filter(({ code }) => code === "output-missing").map(alteredOutputOf));
  for (const path of suspects.filter((each) => unrecorded.has(each))) {
    const [from, to] = [join(folder, path), join(folder, path.normalize())];
    if (missing.delete(path.normalize())) {
      await mkdir(dirname(to), { recursive: true });
      await rename(from, to);
    } else if (isMacExtra(path.split("/"))) await rm(from);
  }
}
