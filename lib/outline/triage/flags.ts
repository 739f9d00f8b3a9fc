import { reaches, type Level } from "../../levels/level";

export const FLAGS = ["step_failed", "cut_short", "empty_retrieval", "empty_answer", "loop"] as const;

/** Something that went badly in a run that completed. */
export type Flag = (typeof FLAGS)[number];

export const FLAG_LEVELS: Readonly<Record<Flag, Level>> = {
  step_failed: "names",
  cut_short: "names",
  empty_retrieval: "bodies",
  empty_answer: "bodies",
  loop: "bodies",
};

export const FLAG_WORDS: Readonly<Record<Flag, { label: string; meaning: string }>> = {
  step_failed: { label: "Step failed", meaning: "A step failed, and the run completed all the same." },
  cut_short: { label: "Cut short", meaning: "A model's reply ended at the token limit, or is marked incomplete." },
  empty_retrieval: { label: "Empty retrieval", meaning: "A retriever found no documents." },
  empty_answer: {
    label: "Empty answer",
    meaning: "The run's answer is blank, or its agent stopped before giving one.",
  },
  loop: { label: "Loop", meaning: "A tool was called again and again with the same arguments." },
};

export function flagsShownAt(level: Level): Flag[] {
  return FLAGS.filter((flag) => reaches(level, FLAG_LEVELS[flag]));
}
