import type { EventItem, FeedItem, TextItem } from "../feed/items";
import { asFinite, asObject, asString } from "../json/value";
import { nameIn } from "../levels/names";
import { printable } from "./output";

const TEXT_MARGIN = " ".repeat(14);

function describeEvent({ time, event, data }: EventItem): string {
  const name =
    nameIn(data, "tool") ??
    nameIn(data, "model") ??
    asString(asObject(data.runglass).name) ??
    asString(data.name) ??
    nameIn(data, "agent");
  const [input, output] = [asFinite(data.input_tokens), asFinite(data.output_tokens)];
  const tokens = input === null && output === null ? null : `${input ?? "?"} in, ${output ?? "?"} out`;
  return [time.slice(11, 23), event, name, tokens, asString(data.error)?.split("\n")[0]].filter(Boolean).join("  ");
}

/** Turns items into text for a terminal: a line for each event, and answers as they are typed. */
export class TerminalFeed {
  /** The step whose text is on the unfinished last line. */
  private typing: string | null = null;

  textOf(item: FeedItem): string {
    if (item.type === "text") return this.piece(item);
    if (item.type === "event") return this.line(describeEvent(item));
    return this.line(item.type === "done" ? `${item.run_id} ${item.status}` : `The feed was dropped: ${item.reason}`);
  }

  private line(text: string): string {
    const before = this.typing === null ? "" : "\n";
    this.typing = null;
    return `${before}${printable(text)}\n`;
  }

  private piece({ text, span_id: step = "", replace }: TextItem): string {
    const goesOn = this.typing === step && !replace;
    const before = goesOn ? "" : (this.typing === null ? "" : "\n") + TEXT_MARGIN;
    this.typing = step;
    return before + printable(text).replaceAll("\n", `\n${TEXT_MARGIN}`);
  }
}
