export const CAVEATS = ["breakpoint", "guardrail"] as const;

/** Unlike a doubt, it fits a client's ordinary good runs too, so the run keeps its answer and lists show no mark. */
export type Caveat = (typeof CAVEATS)[number];

const list = new Intl.ListFormat("en");

export function afterWords(steps: readonly string[] = []): string {
  return steps.length === 0 ? "before its first node" : `after ${list.format(steps.map((name) => `“${name}”`))}`;
}

/** For a reply in a thread whose later reply has the same caveat in full. */
export function briefCaveatWords(caveat: Caveat, after?: readonly string[]): string {
  return caveat === "breakpoint" ? `returned ${afterWords(after)}` : "no guardrail tripped";
}

export function caveatWords(caveat: Caveat, after?: readonly string[]): string {
  return caveat === "breakpoint"
    ? `The graph returned ${afterWords(after)}. Its client reports a pause at a static breakpoint the same way. The Runglass tracer tells the two apart.`
    : "No guardrail tripped on this reply. Older versions of its client would not report one that crashed.";
}
