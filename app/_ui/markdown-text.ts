/** For a line of an answer that is shown with no formatting. */
export function withoutMarks(markdown: string): string {
  return markdown.replace(/[*#`]+/g, "");
}

/** Closes the bold phrase that an answer is in the middle of typing, so that its marks do not flash by. */
export function withBoldClosed(markdown: string): string {
  const line = markdown.slice(markdown.lastIndexOf("\n") + 1);
  const isInCode = markdown.split("```").length % 2 === 0 || line.includes("`");
  const phrases = line.split("**");
  const open = phrases.at(-1) ?? "";
  if (isInCode || phrases.length % 2 === 1 || /^\s/.test(open)) return markdown;
  const words = open.replace(/\*$/, "").trimEnd();
  return markdown.slice(0, -open.length - "**".length) + (words && `**${words}**`);
}
