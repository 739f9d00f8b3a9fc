// The blocks that Unicode keeps for right-to-left scripts. A regular expression cannot ask for a letter's direction.
const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/gu;

/** Whether a text has letters of both directions. */
export function mixesDirections(text: string): boolean {
  const rest = text.replace(RIGHT_TO_LEFT, "");
  return rest !== text && /\p{L}/u.test(rest);
}
