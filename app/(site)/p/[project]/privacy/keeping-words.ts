import type { Level } from "@/lib/levels/level";
import type { MaskKind } from "@/lib/masking/masks";

export const STORE_WORDS: Record<Level, string> = {
  bodies: "Everything, with prompts, answers and tool data.",
  usage: "Only steps, timing, tokens, cost and opened labels. No prompt or answer.",
  names: "Only steps, timing and opened labels. No prompt, answer or cost.",
};

export const MASK_WORDS: Record<MaskKind, string> = {
  cards: "Card numbers",
  emails: "Email addresses",
  phones: "Phone numbers",
};
