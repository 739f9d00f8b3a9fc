import { byCodePoint } from "../json/canonical";
import type { Problem } from "./problem";

/** Under `payloads/` or `output/`: a pipe, socket or device, or a folder that cannot be listed. */
export interface OddEntry {
  path: string;
  kind: "special" | "unreadable";
}

export function oddProblems(folder: "payloads" | "output", entries: readonly OddEntry[] = []): Problem[] {
  return entries
    .map(({ path, kind }) => `${folder} ${path} ${kind === "special" ? "is not a regular file" : "cannot be read"}`)
    .sort(byCodePoint)
    .map((message) => ({ code: folder === "output" ? "output-odd" : "payload-odd", message }));
}
