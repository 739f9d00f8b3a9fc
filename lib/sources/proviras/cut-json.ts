import { tryParseJson } from "../../json/parse";
import { endOfString } from "../../json/scan";
import type { Json } from "../../json/value";

const CUT_MARK = "...[truncated]";
// Python counts code points, each of which may be two units here.
const MAX_CUT_LENGTH = 2 * 8000 + CUT_MARK.length;
// An escape that the cut split, or the first half of a surrogate pair.
const BROKEN_END = /(?<!\\)((?:\\\\)*)(?:\\u[dD][89abAB][\da-fA-F]{2}|[\ud800-\udbff])?(?:\\(?:u[\da-fA-F]{0,3})?)?$/;

/** Closes what the cut left open. A member that was cut before its value is dropped. */
function closed(text: string): Json | undefined {
  let closers = "";
  let lastWhole = "";
  for (let at = 0; at < text.length; at++) {
    const char = text[at];
    if (char === '"') at = endOfString(text, at) - 1;
    else if (char === "{" || char === "[") closers = (char === "{" ? "}" : "]") + closers;
    else if (char === "}" || char === "]") closers = closers.slice(1);
    if (char === "," || char === "{" || char === "[") lastWhole = text.slice(0, char === "," ? at : at + 1) + closers;
  }
  const inString = `${text.replace(BROKEN_END, "$1")}…"${closers}`;
  // A number at the very end may have lost digits.
  const afterValue = /\d$/.test(text) ? undefined : tryParseJson(text + closers);
  return afterValue ?? tryParseJson(inString) ?? tryParseJson(lastWhole);
}

/** Proviras 2.1.1 sends JSON inside a string, and cuts it after 8,000 characters. */
export function readCutJson(sent: Json | undefined): { value: Json | undefined; isCut: boolean } {
  if (typeof sent !== "string") return { value: sent, isCut: false };
  if (!sent.endsWith(CUT_MARK) || sent.length > MAX_CUT_LENGTH)
    return { value: tryParseJson(sent) ?? sent, isCut: false };
  return { value: closed(sent.slice(0, -CUT_MARK.length)) ?? sent, isCut: true };
}
