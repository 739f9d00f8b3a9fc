export function clip(text: string, codePoints: number): string {
  if (text.length <= codePoints) return text;
  const kept = Array.from(text.slice(0, codePoints * 2))
    .slice(0, codePoints)
    .join("");
  return kept.length === text.length ? text : `${kept}…`;
}
