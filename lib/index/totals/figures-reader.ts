const ZERO = 0x30;
const NINE = 0x39;
const COMMA = 0x2c;
const OPEN = 0x5b;
const CLOSE = 0x5d;
const QUOTE = 0x22;

// Up to this many digits add up exactly.
const EXACT_DIGITS = 15;

/**
 * Goes through the JSON of one or more stored `Figures`. An overview adds up millions of these numbers, and
 * `JSON.parse` would take most of its time to make arrays of them.
 */
export class FiguresReader {
  private at = 0;
  /** Quicker to go through than a string. */
  private readonly bytes: Buffer;

  constructor(text: string) {
    this.bytes = Buffer.from(text, "latin1");
  }

  /** Moves into the next list of numbers. */
  enterList(): void {
    const { bytes } = this;
    let { at } = this;
    while (at < bytes.length && bytes[at] !== OPEN) at++;
    this.at = at + (bytes[at + 1] === OPEN ? 2 : 1);
  }

  get hasNumber(): boolean {
    return this.at < this.bytes.length && this.bytes[this.at] !== CLOSE;
  }

  /** Zero at the end of a list. */
  number(): number {
    const { bytes, at: from } = this;
    let at = from;
    let value = 0;
    let code: number;
    while ((code = bytes[at] as number) >= ZERO && code <= NINE) {
      value = value * 10 + (code - ZERO);
      at++;
    }
    if (at - from > EXACT_DIGITS || (code !== COMMA && code !== CLOSE)) return this.oddNumber();
    this.at = code === COMMA ? at + 1 : at;
    return value;
  }

  /** The string that may follow the last list. */
  lastString(): string | undefined {
    const { bytes } = this;
    const from = this.at + 3;
    const isThere = from <= bytes.length && bytes[from - 1] === QUOTE;
    return isThere ? bytes.toString("latin1", from, bytes.indexOf(QUOTE, from)) : undefined;
  }

  private oddNumber(): number {
    const { bytes, at: from } = this;
    let at = from;
    while (at < bytes.length && bytes[at] !== COMMA && bytes[at] !== CLOSE) at++;
    this.at = bytes[at] === COMMA ? at + 1 : at;
    return Number(JSON.parse(bytes.toString("latin1", from, at)));
  }
}
