import type { Detector } from "./cues";
import { endOf, type Finding } from "./finding";

const BEGIN = "-----BEGIN";
const FOOTER = /-----END [A-Z\d ]{0,24}PRIVATE KEY(?: BLOCK)?-----/y;

// A key is often quoted with line numbers, indentation or escaped line ends, and may have headers of its own.
const FIRST_LINE =
  /^(?:\\[rn]|[^A-Za-z-]|-(?!-)|(?:Proc-Type|DEK-Info|Version|Comment):[^\n\\]*(?=[\n\\])){0,40}?[A-Za-z\d+/]{16}/;
const NEXT_LINE = /(?:\\{1,7}[rn]|[^A-Za-z\\]){0,24}?[A-Za-z\d+/=]{16,4096}/y;
const BEGUN = /^(?:\s|\\[rn]){1,16}(?=[a-z]*[A-Z\d])[A-Za-z\d+/]{3,}$/;
const LOOK_AHEAD = 256;
const MAX_KEY_LENGTH = 16 * 1024;

function endOfLines(text: string, from: number): number {
  let end = (NEXT_LINE.lastIndex = from);
  while (NEXT_LINE.test(text)) end = NEXT_LINE.lastIndex;
  return end;
}

function judge(text: string, { index, 0: label }: RegExpExecArray, isOpen: boolean): Finding | null {
  const start = index - BEGIN.length;
  const from = index + label.length;
  const ahead = text.slice(from, from + LOOK_AHEAD);
  const first = FIRST_LINE.exec(ahead);
  if (first === null && !(isOpen && BEGUN.test(ahead))) return null;

  FOOTER.lastIndex = text.indexOf("-----", from);
  if (FOOTER.lastIndex >= from && FOOTER.lastIndex < from + MAX_KEY_LENGTH && FOOTER.test(text))
    return { start, end: FOOTER.lastIndex };
  if (isOpen || first === null) return { start, end: endOf(text, from, "privateKey"), ending: "privateKey" };
  return { start, end: endOfLines(text, from + first[0].length - 16) };
}

/** PEM, OpenSSH and PGP, whole or cut short. Code that only names the header is left alone. */
export const privateKeys: Detector = {
  cues: [BEGIN],
  pattern: /(?<=-----BEGIN) [A-Z\d ]{0,24}PRIVATE KEY(?: BLOCK)?-----/y,
  judge,
};
