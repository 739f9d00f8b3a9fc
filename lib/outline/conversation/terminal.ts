// Colours and cursor moves, titles and links, and the choice of a character set.
const ESCAPE = /\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[()][0-9A-B]|[=>78M])/g;

/** A terminal's output without its escape codes. */
export function plainOutput(text: string): string {
  return text.includes("\x1b") ? text.replace(ESCAPE, "") : text;
}
