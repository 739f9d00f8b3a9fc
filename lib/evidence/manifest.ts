import { byCodePoint } from "../json/canonical";

export interface SealedLog {
  runId: string;
  /** How many lines the log has. */
  events: number;
  /** The hash of its last line. */
  last: string | null;
  payloads: Iterable<string>;
  /** When the log replaced one that had bodies. */
  erasedAt?: string;
}

/** The bytes of `manifest.json` for a log that lost no event. */
export function manifestOf({ runId, events, last, payloads, erasedAt }: SealedLog): Uint8Array {
  const names = [...new Set(payloads)].sort(byCodePoint);
  const manifest = {
    bodies_erased_at: erasedAt,
    complete: true,
    events,
    last,
    payloads: names,
    problems: [],
    run_id: runId,
  };
  return Buffer.from(`${JSON.stringify(manifest, null, 2)}\n`);
}
