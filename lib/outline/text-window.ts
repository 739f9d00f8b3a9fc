// A stretch of a long text, so that it can be read in pieces. Places count code points, so no character is split.

export interface TextWindow {
  /** From the end, if negative. */
  offset: number;
  length: number;
}

/** The index that lies `count` code points after `from`, or before it for a negative count. */
function moved(text: string, from: number, count: number): number {
  if (Math.abs(count) >= text.length) return count < 0 ? 0 : text.length;
  const widthAt = (at: number): number => ((text.codePointAt(at) ?? 0) > 0xffff ? 2 : 1);
  let at = from;
  for (let left = count; left > 0 && at < text.length; left--) at += widthAt(at);
  for (let left = count; left < 0 && at > 0; left++) at -= widthAt(at - 2);
  return at;
}

/** An ellipsis stands at each end where the text goes on. A window that misses the text is empty. */
export function windowOf(text: string, { offset, length }: TextWindow): { shown: string; goesOn: boolean } {
  const start = moved(text, offset < 0 ? text.length : 0, offset);
  const end = offset < 0 ? moved(text, text.length, Math.min(offset + length, 0)) : moved(text, start, length);
  const goesOn = end < text.length;
  return { shown: start === end ? "" : `${start > 0 ? "…" : ""}${text.slice(start, end)}${goesOn ? "…" : ""}`, goesOn };
}
