// The `text` of a message, in Slack's markup. Mattermost, Google Chat and Rocket.Chat read that key too.
import { clip } from "../../outline/clip";

const MAX_QUOTED = 200;
const ESCAPES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;" };

/** A run's words stay words: on one line, with no mention, and no link or image that hides its address. */
export function plain(text: string): string {
  return clip(text.replace(/\s+/g, " ").trim(), MAX_QUOTED)
    .replace(/[&<>]/g, (character) => ESCAPES[character] as string)
    .replace(/(?<![a-z\d])@|@(?=channel|here|all|everyone)|\](?=\()/gi, "$&\u200B");
}

export function link(url: string, words: string): string {
  return `<${url.replaceAll("&", "&amp;")}|${plain(words)}>`;
}

export function quote(text: string | null | undefined): string {
  return text ? `\n> ${plain(text)}` : "";
}

export function headed(heading: string, line: string): string {
  return `*${heading}:* ${line}`;
}

/** One thing goes on the heading's line, and several in a list below it. `restUrl` shows those that have no line. */
export function listed(heading: string, lines: readonly string[], count: number, restUrl: string): string {
  if (count === 1) return headed(heading, lines.join());
  const more =
    count > lines.length ? [link(restUrl, `and ${(count - lines.length).toLocaleString("en-US")} more`)] : [];
  return [`*${heading}*`, ...lines.map((line) => `• ${line}`), ...more].join("\n");
}
