import { unrecordedFileOf } from "./litter";
import { alteredOutputOf } from "./outputs";

/** What the outputs check found wrong with one file. It needs the problems' messages, which name the files. */
export function outputFaultOf(
  name: string,
  problems: readonly { code: string; message?: string }[],
): "changed" | "unrecorded" | null {
  for (const { code, message = "" } of problems) {
    if (alteredOutputOf({ code, message }) === name) return "changed";
    if (unrecordedFileOf({ code, message }) === name) return "unrecorded";
  }
  return null;
}
