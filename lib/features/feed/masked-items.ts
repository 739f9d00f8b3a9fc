// What a link is sent. provrun's bytes, and runs from before credentials were removed, are stored as they came.
import { carriesAnswer } from "../../feed/answer";
import type { DoneItem, TextItem } from "../../feed/items";
import { asString } from "../../json/value";
import type { ShownEvent } from "../../levels/shown-event";
import { maskJson } from "../../masking/json";
import { maskPiece, type StreamState } from "../../masking/pieces";
import { maskText } from "../../masking/text";

type Text = Omit<TextItem, "n">;
type Item = ShownEvent | Text | Omit<DoneItem, "n">;

/** By span id, for the steps that are streaming at some point of the log. */
export type Streams = ReadonlyMap<string | undefined, StreamState>;

/** Masks a page's items, one for one, so that they keep their numbers. It must see those that its reader skips too. */
export class ItemMasker {
  readonly streams: Map<string | undefined, StreamState>;
  /** The step whose end was the last item, so that a text of its own is the rest of its answer. */
  private ended: { spanId: string | undefined; state: StreamState | undefined } | null = null;

  constructor(before: Streams = new Map()) {
    this.streams = new Map(before);
  }

  mask(item: Item, isSkipped: boolean): Item {
    if (item.type === "text") return { ...item, text: this.wordsOf(item), span_id: maskJson(item.span_id) };
    return item.type === "event" ? this.event(item, isSkipped) : item;
  }

  private event(item: ShownEvent, isSkipped: boolean): ShownEvent {
    const spanId = asString(item.data.span_id) ?? undefined;
    this.ended = carriesAnswer(item.event) ? { spanId, state: this.streams.get(spanId) } : null;
    if (this.ended !== null) this.streams.delete(spanId);
    return isSkipped ? item : maskJson(item);
  }

  private wordsOf({ text, span_id, replace }: Text): string {
    const { ended } = this;
    this.ended = null;
    if (ended !== null && (span_id === undefined || span_id === ended.spanId))
      return replace || ended.state === undefined ? maskText(text) : maskPiece(text, ended.state).text;
    const masked = maskPiece(text, this.streams.get(span_id));
    this.streams.set(span_id, masked.state);
    return masked.text;
  }
}
