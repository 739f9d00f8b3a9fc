// About what a node holds on one line, and on each of two in smaller type.
const [ALONE, ONE_OF_TWO] = [16, 18];

const WORD_START = /(?<=[\s_./:-])(?=[^\s_./:-])|(?<=\p{Ll})(?=\p{Lu})/gu;

/** Long names often begin alike, so the second line is the name's end, and only the first is ever cut short. */
export function nameLines(name: string): string[] {
  if (name.length <= ALONE) return [name];
  const earliest = Math.max(1, name.length - ONE_OF_TWO);
  const cut = Array.from(name.matchAll(WORD_START), ({ index }) => index).find((index) => index >= earliest);
  if (cut !== undefined) return [name.slice(0, cut), name.slice(cut)];
  const letters = [...name];
  const end = letters.splice(-Math.min(ONE_OF_TWO, Math.floor(letters.length / 2)));
  return [letters.join(""), end.join("")];
}
