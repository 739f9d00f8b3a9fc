import { malformed } from "../fields";
import type { Linked } from "./wire";

const TRACE_ID = /^(?!0+$)[\da-f]{32}$/;
const SPAN_ID = /^(?!0+$)[\da-f]{16}$/;

export function checkIds({ traceId, spanId }: Linked): void {
  if (!TRACE_ID.test(traceId)) throw malformed("traceId must be 16 bytes, not all zero. In JSON, write it as hex.");
  if (!SPAN_ID.test(spanId)) throw malformed("spanId must be 8 bytes, not all zero. In JSON, write it as hex.");
}

/** Some exporters write zeros for no parent. */
export function parentIdOf(parentSpanId: string): string | undefined {
  if (SPAN_ID.test(parentSpanId)) return parentSpanId;
  if (/^0*$/.test(parentSpanId)) return undefined;
  throw malformed("parentSpanId must be empty or 8 bytes. In JSON, write it as hex.");
}
