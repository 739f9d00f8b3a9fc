const IS_IN_WORD = Uint8Array.from({ length: 0x80 }, (_, code) => Number(/[a-z0-9]/i.test(String.fromCharCode(code))));
const RECENT_SLOTS = 1024;

function standsAt(text: string, start: number, word: string): boolean {
  for (let at = 0; at < word.length; at++) if (text.charCodeAt(start + at) !== word.charCodeAt(at)) return false;
  return true;
}

/**
 * The distinct stretches between ASCII's spaces and signs. Each is a word already, unless it has a character outside
 * ASCII. Most words are repeats, and these are known by their hash without a string being made, as a pattern would.
 */
export function roughWordsOf(texts: readonly string[]): Set<string> {
  const found = new Set<string>();
  const recent = new Array<string>(RECENT_SLOTS).fill("");
  for (const text of texts) {
    for (let at = 0, start = 0, hash = 0; at <= text.length; at++) {
      const code = at < text.length ? text.charCodeAt(at) : 0;
      if (code >= 0x80 || IS_IN_WORD[code] === 1) {
        hash = (Math.imul(hash, 31) + code) & (RECENT_SLOTS - 1);
        continue;
      }
      const known = recent[hash] as string;
      if (at > start && (known.length !== at - start || !standsAt(text, start, known)))
        found.add((recent[hash] = text.slice(start, at)));
      start = at + 1;
      hash = 0;
    }
  }
  return found;
}
