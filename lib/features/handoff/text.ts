// Markdown in which a run's words stay words, whatever they hold.
import { clip } from "../../outline/clip";

const MAX_INLINE = 200;

export function inline(text: string): string {
  return inlineWithin(text, MAX_INLINE);
}

export function inlineWithin(text: string, most: number): string {
  return clip(text.replace(/\s+/g, " ").trim(), most).replace(/[\\`*[\]<>|]/g, "\\$&");
}

/** Too long a text keeps both of its ends, since a prompt ends with what matters most. */
export function fenced(text: string, most: number): string {
  const half = Math.floor(most / 2);
  const gap = `\n[… ${(text.length - 2 * half).toLocaleString("en-US")} characters left out …]\n`;
  const kept = text.length <= most ? text : (text.slice(0, half) + gap + text.slice(-half)).toWellFormed();
  const longest = (kept.match(/`+/g) ?? []).reduce((length, run) => Math.max(length, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}text\n${kept}\n${fence}`;
}

/** The first lines that fit. */
export function listWithin(lines: readonly string[], most: number, noun: string): string {
  let room = most;
  const kept = lines.filter((line) => (room -= line.length + 1) >= 0);
  const left = lines.length - kept.length;
  return [...kept, ...(left > 0 ? [`- … and ${left.toLocaleString("en-US")} more ${noun}`] : [])].join("\n");
}
