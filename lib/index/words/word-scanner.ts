const IS_IN_WORD = Uint8Array.from({ length: 0x80 }, (_, code) => Number(/[a-z0-9]/i.test(String.fromCharCode(code))));

const SLOT_BITS = 14;
const SLOTS = 2 ** SLOT_BITS;
const SLOT_UNITS = 24;

/**
 * Finds the stretches between ASCII's spaces and signs, and has `split` make words of each. Nearly every stretch has
 * been met before, and is then known by its code units, without a string being made or split again.
 */
export class WordScanner {
  private readonly stretches = new Uint16Array(SLOTS * SLOT_UNITS);
  private readonly lengths = new Uint8Array(SLOTS);
  private readonly words = new Array<readonly string[]>(SLOTS).fill([]);
  private readonly lastScans = new Float64Array(SLOTS);
  private scans = 0;

  constructor(private readonly split: (stretch: string) => readonly string[]) {}

  /** Stops once `found` has `most` words. */
  addWords(text: string, found: Set<string>, most: number): void {
    const { stretches, lengths, lastScans } = this;
    const isInWord = IS_IN_WORD;
    const scan = ++this.scans;
    // V8 has many kinds of string, and `charCodeAt` is slow once it has met them all. A zero ends the last stretch.
    const units = new Uint16Array(text.length + 1);
    const bytes = Buffer.from(units.buffer);
    bytes.write(text, "utf16le");

    for (let at = 0; at < units.length && found.size < most; at++) {
      const start = at;
      let hash = 0;
      for (let unit = units[at] as number; unit >= 0x80 || isInWord[unit] === 1; unit = units[++at] as number)
        hash = (Math.imul(hash, 31) + unit) | 0;
      const length = at - start;
      if (length === 0) continue;

      const slot = Math.imul(hash, 0x9e3779b1) >>> (32 - SLOT_BITS);
      let same = 0;
      if (lengths[slot] === length)
        while (same < length && stretches[slot * SLOT_UNITS + same] === units[start + same]) same++;
      if (same < length) {
        // Not a slice of the text, which would keep all of it in memory.
        const words = this.split(bytes.toString("utf16le", 2 * start, 2 * at));
        for (const word of words) if (found.size < most) found.add(word);
        if (length <= SLOT_UNITS) this.keep(slot, units.subarray(start, at), words);
      } else if (lastScans[slot] !== scan) {
        for (const word of this.words[slot] as string[]) found.add(word);
        lastScans[slot] = scan;
      }
    }
  }

  private keep(slot: number, stretch: Uint16Array, words: readonly string[]): void {
    this.stretches.set(stretch, slot * SLOT_UNITS);
    this.lengths[slot] = stretch.length;
    this.words[slot] = words;
    this.lastScans[slot] = this.scans;
  }
}
