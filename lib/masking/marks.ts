/** What stands in the place of text that a project masks. */
export const MARKS = {
  cards: "[card removed]",
  emails: "[email removed]",
  phones: "[phone removed]",
  patterns: "[text removed]",
};

export const ANY_MARK = /(\[(?:credential|card|email|phone|text) removed\])/;

export function holdsMark(text: string): boolean {
  return ANY_MARK.test(text);
}
