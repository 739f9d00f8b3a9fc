// What a recorded string says. A backslash in it may begin an escape of JSON, or be part of a path such as C:\temp.
const ESCAPE = /\\(?:u([0-9a-fA-F]{4})|[nrt])/g;
/** A word that loses its first letter if that is taken for an escape. */
const CUT_WORD = /\\(?<!\\[nrt]\\)[nrt][a-z][\p{L}\p{N}\p{M}]{0,40}/gu;
const DRIVE = /\b[A-Z]:\\/;
// Not {256,}, which overflows the stack on an image of a few megabytes.
const BASE64 = /(?<![\w+/])[\w+/]{256}[\w+/]*/g;
const BASE64_LENGTH = 256;

/** Steps from space to space, which clears prose many times sooner than the pattern does. */
function mayHoldBase64(text: string): boolean {
  for (let at = 0; at + BASE64_LENGTH <= text.length;) {
    const space = text.lastIndexOf(" ", at + BASE64_LENGTH - 1);
    if (space < at) return true;
    at = space + 1;
  }
  return false;
}

function withoutMedia(text: string): string {
  return mayHoldBase64(text) ? text.replace(BASE64, " ") : text;
}

function unescaped(text: string): string {
  return text.replace(ESCAPE, (_, hex?: string) => (hex === undefined ? " " : String.fromCharCode(parseInt(hex, 16))));
}

/** Text as a reader takes it: JSON inside a string is unescaped, and encoded media is left out. */
export function readable(text: string): string {
  return unescaped(withoutMedia(text));
}

/** The readable text, and the text as written if that has other words. The likelier comes first. */
export function readingsOf(text: string): string[] {
  const written = withoutMedia(text);
  if (!written.includes("\\")) return [written];
  const read = unescaped(written);
  if (written.search(CUT_WORD) === -1) return [read];
  return written.includes('"') && !DRIVE.test(written) ? [read, written] : [written, read];
}

/** One text with the words of every reading. */
export function inAnyReading(text: string): string {
  const written = withoutMedia(text);
  return written.includes("\\") ? `${unescaped(written)} ${written.match(CUT_WORD)?.join("") ?? ""}` : written;
}
