// Cuts JSON text into objects as it arrives: one a line, one after another, or the members of a list.

/** An object's text, or why there is none. `list` is the key of the list that held it, as in `{"data": […]}`. */
export type Piece = { line: number } & ({ text: string; list?: string } | { fault: "broken" | "too_large" });

const [NEWLINE, QUOTE, BACKSLASH] = [0x0a, 0x22, 0x5c];
const [OPEN_LIST, CLOSE_LIST, OPEN, CLOSE] = [0x5b, 0x5d, 0x7b, 0x7d];
const BETWEEN = new Set([0x09, 0x0d, 0x20, 0x2c, NEWLINE]);
const FIRST_KEY = /^\{\s*"(\w+)"\s*:\s*$/;
const LONGEST_FIRST_KEY = 200;

/** Checks no grammar, which is left to the parser. A line that breaks off costs only itself. */
export class JsonSplitter {
  private line = 1;
  private afterNewline = false;
  /** Of the object being read: the line where it began, its text in earlier chunks, and how deep the cursor is. */
  private startLine = 0;
  private held = "";
  private depth = 0;
  private isInString = false;
  private isEscaped = false;
  /** What is being passed over: the rest of a bad line, of an object that is too large, or of one around a list. */
  private skipping: "line" | "object" | undefined;
  private list: { key?: string; line: number } | undefined;

  /** An object that begins with one of `listKeys` is not held whole: the members of that list are given instead. */
  constructor(
    private readonly listKeys: readonly string[],
    private readonly maxLength: number,
  ) {}

  /** The line where something began that the text so far leaves unfinished, and whether that is its last line. */
  get unfinished(): { line: number; isLastLine: boolean } | undefined {
    const line = this.list?.line ?? (this.depth > 0 ? this.startLine : undefined);
    return line === undefined ? undefined : { line, isLastLine: line === this.line };
  }

  push(text: string): Piece[] {
    const pieces: Piece[] = [];
    let from = 0;
    for (let at = 0; at < text.length; at++) {
      if (this.isInString) at = this.skipString(text, at);
      if (at === text.length) break;
      const code = text.charCodeAt(at);
      const beginsLine = this.afterNewline;
      this.afterNewline = code === NEWLINE;
      // No string holds a line end, and no writer that indents begins a nested object in the first column.
      const isNextLine = code === OPEN && beginsLine && this.line === this.startLine + 1;
      if (this.depth > 0 && ((code === NEWLINE && this.isInString) || isNextLine)) {
        pieces.push({ line: this.startLine, fault: "broken" });
        this.reset();
        if (this.list?.line === this.startLine) this.list = undefined;
      }

      if (code === NEWLINE) {
        this.line++;
        if (this.skipping === "line") this.skipping = undefined;
      } else if (this.depth === 0) {
        from = at;
        this.readBetween(code, pieces);
      } else if (code === QUOTE) this.isInString = !this.isInString;
      else if (code === OPEN_LIST && this.opensList(text, from, at)) this.reset();
      else if (code === OPEN || code === OPEN_LIST) this.depth++;
      else if ((code === CLOSE || code === CLOSE_LIST) && --this.depth === 0) {
        const whole = this.held + text.slice(from, at + 1);
        if (this.skipping === undefined) pieces.push({ line: this.startLine, text: whole, list: this.list?.key });
        this.reset();
      }
    }

    if (this.depth > 0 && this.skipping === undefined) this.held += text.slice(from);
    if (this.held.length > this.maxLength) {
      pieces.push({ line: this.startLine, fault: "too_large" });
      [this.held, this.skipping] = ["", "object"];
    }
    return pieces;
  }

  /** The index of the quote or line end that stops the string, or the text's length. */
  private skipString(text: string, from: number): number {
    let { isEscaped } = this;
    let at = from;
    for (; at < text.length; at++) {
      const code = text.charCodeAt(at);
      if (code === NEWLINE || (code === QUOTE && !isEscaped)) break;
      isEscaped = code === BACKSLASH && !isEscaped;
    }
    this.isEscaped = isEscaped;
    return at;
  }

  private readBetween(code: number, pieces: Piece[]): void {
    if (this.skipping === "line" || BETWEEN.has(code)) return;
    if (code === OPEN) [this.depth, this.startLine] = [1, this.line];
    else if (code === OPEN_LIST && this.list === undefined) this.list = { line: this.line };
    else if (code === CLOSE_LIST && this.list !== undefined) {
      if (this.list.key !== undefined) [this.depth, this.startLine, this.skipping] = [1, this.line, "object"];
      this.list = undefined;
    } else {
      pieces.push({ line: this.line, fault: "broken" });
      this.skipping = "line";
      if (this.list?.line === this.line) this.list = undefined;
    }
  }

  private opensList(text: string, from: number, at: number): boolean {
    if (this.depth !== 1 || this.list || this.skipping || this.held.length + at - from > LONGEST_FIRST_KEY)
      return false;
    const key = FIRST_KEY.exec(this.held + text.slice(from, at))?.[1];
    if (key !== undefined && this.listKeys.includes(key)) this.list = { key, line: this.startLine };
    return this.list !== undefined;
  }

  private reset(): void {
    [this.held, this.depth, this.isInString, this.isEscaped, this.skipping] = ["", 0, false, false, undefined];
  }
}
