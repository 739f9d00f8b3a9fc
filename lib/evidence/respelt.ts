// macOS may split an accent from its letter in a file's name, and other tools may join them. provevi takes the result for
// another file, and so does the library. The site takes it for the recorded one, whose hash it must still have.
import { unrecordedFileOf } from "./litter";
import { alteredOutputOf } from "./outputs";
import type { Problem } from "./problem";

export function mayBeRespelt(path: string): boolean {
  return /[^\0-\x7f]/.test(path);
}

/** The recorded names of the outputs that a folder spells another way, by their names there. */
export function respeltOutputsOf(problems: readonly Problem[]): Map<string, string> {
  const missing = problems.flatMap((problem) => (problem.code === "output-missing" && alteredOutputOf(problem)) || []);
  const byPlainName = new Map(missing.map((name) => [name.normalize(), name]));
  const names = new Map<string, string>();
  for (const found of problems.flatMap((problem) => unrecordedFileOf(problem) ?? [])) {
    const recorded = byPlainName.get(found.normalize());
    if (recorded !== undefined) names.set(found, recorded);
    byPlainName.delete(found.normalize());
  }
  return names;
}
