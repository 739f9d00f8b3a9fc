// A step's end repeats its start, and an amendment the one before it. Putting a long history together again from its
// deltas would cost more than all the rest of that write.
import { LRUCache } from "lru-cache";
import { runTopic } from "../../db/topics";
import { MIB } from "../../errors/limits";
import type { EvidenceEvent } from "../../evidence/event";
import type { RunName } from "../../evidence/run-id";
import { singleton } from "../../site/singleton";

const READ_AGAIN = new Set(["step_started", "step_amended"]);

/** Named by their hashes, so none is ever out of date, even if its commit failed. */
const awaited = singleton(
  "awaited-payloads",
  () =>
    new LRUCache<string, Uint8Array>({
      maxSize: 16 * MIB,
      sizeCalculation: ({ buffer }) => buffer.byteLength,
      ttl: 10 * 60_000,
      ttlAutopurge: true,
    }),
);

function keyOf(run: RunName, { payload }: EvidenceEvent): string {
  return `${runTopic(run)} ${payload}`;
}

export function keepIfAwaited(run: RunName, event: EvidenceEvent, payload: Uint8Array): void {
  if (READ_AGAIN.has(event.type)) awaited().set(keyOf(run, event), payload);
}

/** Gives the event's payload once, if this thread wrote it lately. */
export function takeAwaited(run: RunName, event: EvidenceEvent): Uint8Array | undefined {
  const payload = awaited().get(keyOf(run, event));
  awaited().delete(keyOf(run, event));
  return payload;
}
