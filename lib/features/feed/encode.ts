import type { DropReason } from "../../feed/items";
import type { StreamFormat } from "./numbering";

export const CONTENT_TYPES: Record<StreamFormat, string> = { ndjson: "application/x-ndjson", sse: "text/event-stream" };

/** Keeps a connection alive. In NDJSON a space, not a blank line: it reads as part of the next item's line. */
export const HEARTBEATS: Record<StreamFormat, string> = { ndjson: " ", sse: ":\n\n" };

export function frame(format: StreamFormat, json: string, n?: number): string {
  if (format === "ndjson") return `${json}\n`;
  return `${n === undefined ? "" : `id: ${n}\n`}data: ${json}\n\n`;
}

export function droppedFrame(format: StreamFormat, reason: DropReason): string {
  return frame(format, JSON.stringify({ type: "dropped", reason }));
}
