import { leadingClassOf, messageIn } from "../../evidence/error";
import { clip } from "../clip";

const MAX_VARIANT = 240;
const BLANKS: [shape: RegExp, blank: string][] = [
  [/(?<![\p{L}\d])(?:'[^'\n]*'|"[^"\n]*"|`[^`\n]*`|“[^”\n]*”|‘[^’\n]*’)(?![\p{L}\d])/gu, "<value>"],
  [/\bhttps?:\/\/[^\s)\]>,]+/g, "<url>"],
  [/[\w.+-]+@[\w-]+(?:\.[\w-]+)+/g, "<address>"],
  [/(?<![\w-])\d+(?:[.,:]\d+)*(?=(?:ms|s|m|h|[kmg]i?b)?(?![\w-]))/gi, "<number>"],
  [/(?<![\w-])(?=[\w-]*\d)\w[\w-]*/g, "<id>"],
];

/**
 * An error's first line with its numbers, ids and quoted values blanked, so that messages of one kind read alike. A
 * leading name that is no class, such as `ReadTimeout`, stays, since the problem's title does not have it.
 */
export function variantOf(error: string, errorClass: string | null = null): string {
  const hasClass = errorClass !== null || leadingClassOf(error) !== null;
  const line = clip(((hasClass && messageIn(error)) || error).trim().split("\n", 1)[0] ?? "", 4 * MAX_VARIANT);
  const blanked = BLANKS.reduce((text, [shape, blank]) => text.replace(shape, blank), line);
  return clip(blanked.replace(/\s+/g, " "), MAX_VARIANT);
}
