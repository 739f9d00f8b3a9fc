// What a file browser leaves in a folder that it shows. provevi counts these as problems, and so does the library.
// The site passes over them, unless the run itself recorded one.
import type { Problem } from "./problem";

const NAMES = new Set(["__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini"]);
const UNRECORDED = /^(output|payload) ([^]*) is not in the (?:evidence|manifest)$/;

export function isLitter(path: string): boolean {
  return path.split("/").some((name) => NAMES.has(name) || name.startsWith("._"));
}

/** The file that a problem reports as unrecorded, by its path under `output/` or `payloads/`. */
export function unrecordedFileOf({ code, message }: Problem): string | undefined {
  return code === "output-unrecorded" || code === "payload-unlisted" ? UNRECORDED.exec(message)?.[2] : undefined;
}

export function withoutLitter(problems: readonly Problem[]): Problem[] {
  return problems.filter((problem) => !isLitter(unrecordedFileOf(problem) ?? ""));
}
