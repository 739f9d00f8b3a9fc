const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const NUMBER = /-?(?:Infinity|(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?)|NaN/y;

export interface Token {
  start: number;
  text: string;
}

export interface JsonScan {
  depth: number;
  /** The numbers that `JSON.parse` would refuse, or that `JSON.stringify` would then print differently. */
  inexact: Token[];
}

/** The index just past the string whose opening quote is at `start`. */
export function endOfString(text: string, start: number): number {
  for (let quote = text.indexOf('"', start + 1); quote !== -1; quote = text.indexOf('"', quote + 1)) {
    let slashes = 0;
    while (text.charCodeAt(quote - 1 - slashes) === BACKSLASH) slashes++;
    if (slashes % 2 === 0) return quote + 1;
  }
  return text.length;
}

function beginsNumber(code: number): boolean {
  return (code >= 0x30 && code <= 0x39) || code === 0x2d || code === 0x4e || code === 0x49;
}

/** Measures JSON text without checking its grammar, which is left to `JSON.parse`. */
export function scanJson(text: string): JsonScan {
  const scan: JsonScan = { depth: 0, inexact: [] };
  let depth = 0;
  let at = 0;
  while (at < text.length) {
    const code = text.charCodeAt(at);
    if (code === QUOTE) {
      at = endOfString(text, at);
    } else if (beginsNumber(code)) {
      NUMBER.lastIndex = at;
      const token = NUMBER.exec(text)?.[0];
      if (token !== undefined && JSON.stringify(Number(token)) !== token) scan.inexact.push({ start: at, text: token });
      at += token?.length ?? 1;
    } else {
      if (code === 0x5b || code === 0x7b) scan.depth = Math.max(scan.depth, ++depth);
      else if (code === 0x5d || code === 0x7d) depth--;
      at++;
    }
  }
  return scan;
}
