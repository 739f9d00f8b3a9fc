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

  constructor(private readonly text: string) {}

  /** Moves into the next list of numbers. */
  enterList(): void {
    this.at = this.text.indexOf("[", this.at) + 1;
    if (this.text.charCodeAt(this.at) === OPEN) this.at++;
  }

  get hasNumber(): boolean {
    return this.at < this.text.length && this.text.charCodeAt(this.at) !== CLOSE;
  }

  /** Zero at the end of a list. */
  number(): number {
    const { text, at: from } = this;
    let at = from;
    let value = 0;
    let code: number;
    while ((code = text.charCodeAt(at)) >= ZERO && code <= NINE) {
      value = value * 10 + (code - ZERO);
      at++;
    }
    if (at - from > EXACT_DIGITS || (code !== COMMA && code !== CLOSE)) {
      while (at < text.length && (code = text.charCodeAt(at)) !== COMMA && code !== CLOSE) at++;
      value = Number(JSON.parse(text.slice(from, at)));
    }
    this.at = code === COMMA ? at + 1 : at;
    return value;
  }

  /** The string that may follow the last list. */
  lastString(): string | undefined {
    const from = this.at + 3;
    return this.text.charCodeAt(from - 1) === QUOTE ? this.text.slice(from, this.text.indexOf('"', from)) : undefined;
  }
}
