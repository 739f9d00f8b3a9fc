export const DOUBTS = [
  "ending",
  "exception",
  "guardrail",
  "pause",
  "resume",
  "cause",
  "caller",
  "cache",
  "tier",
] as const;

/** Something that a run's client did not report, and on which its status or its cost depends. */
export type Doubt = (typeof DOUBTS)[number];

/** Either leaves the cost too high, if anything. */
export function isOfCost(doubt: Doubt): boolean {
  return doubt === "cache" || doubt === "tier";
}

export const DOUBT_WORDS: Readonly<Record<Doubt, { label: string; meaning: string }>> = {
  ending: {
    label: "outcome not reported",
    meaning: "Its client reported neither a last reply nor an error, so the run may have failed.",
  },
  exception: {
    label: "outcome not reported",
    meaning: "Its client recorded an exception, and did not report whether the run failed.",
  },
  guardrail: {
    label: "guardrail’s result not reported",
    meaning:
      "A step in a guardrail failed. Its client did not report whether the guardrail threw and so held the reply back.",
  },
  pause: {
    label: "may be paused",
    meaning: "A tool was asked for and never ran. Its client did not report whether the run waits for approval.",
  },
  resume: {
    label: "resuming not reported",
    meaning: "Its client sent no thread id, so a later run may already have gone on from this pause.",
  },
  cause: {
    label: "cause not reported",
    meaning: "Its client did not report what was thrown, so the run may only have been cancelled.",
  },
  caller: {
    label: "caller not reported",
    meaning: "This tool ran for an agent, probably after an approval. Its client did not report for which run.",
  },
  cache: {
    label: "cached tokens not reported",
    meaning: "Its client did not report cached tokens. They are priced as new ones, so the true cost may be lower.",
  },
  tier: {
    label: "discount not known",
    meaning:
      "The price table lacks this model’s flex or batch rates. Its ordinary ones apply, so the true cost may be lower.",
  },
};
