import type { DropReason } from "../../feed/items";
import type { Format } from "./numbering";

export const CONTENT_TYPES: Record<Format, string> = { ndjson: "application/x-ndjson", sse: "text/event-stream" };

/** Keeps a connection alive. In NDJSON a space, not a blank line: it reads as part of the next item's line. */
export const HEARTBEATS: Record<Format, string> = { ndjson: " ", sse: ":\n\n" };

export function frame(format: Format, json: string, n?: number): string {
  if (format === "ndjson") return `${json}\n`;
  return `${n === undefined ? "" : `id: ${n}\n`}data: ${json}\n\n`;
}

export function droppedFrame(format: Format, reason: DropReason): string {
  return frame(format, JSON.stringify({ type: "dropped", reason }));
}
