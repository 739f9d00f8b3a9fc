// The first items of a run's feed, sent inside its page so that rows show before any script has loaded.
import { setTimeout as sleep } from "node:timers/promises";
import type { Viewer } from "../../access/viewer";
import type { Level } from "../../levels/level";
import { followRun } from "./follow";
import type { RunName } from "../../evidence/run-id";

const MAX_BYTES = 64 * 1024;
/** A run that takes longer to verify opens with no rows, and its feed joins the check that is under way. */
const PATIENCE_MS = 1500;

/** Whole lines of NDJSON without payloads, for a sealed run. It is refused where the feed would be. */
export async function readOpening(viewer: Viewer, name: RunName, level: Level): Promise<string> {
  const stream = await Promise.race([
    followRun(viewer, name, {
      route: "feed",
      level,
      format: "ndjson",
      omitPayloads: true,
      after: 0,
      stay: false,
      unverified: false,
    }),
    sleep(PATIENCE_MS, null, { ref: false }),
  ]);

  let bytes = Buffer.alloc(0);
  const enough = new AbortController();
  const timer = setTimeout(() => enough.abort(), PATIENCE_MS);
  await stream?.pipe((page) => {
    bytes = Buffer.concat([bytes, page], Math.min(MAX_BYTES, bytes.length + page.length));
    if (bytes.length === MAX_BYTES) enough.abort();
    return undefined;
  }, enough.signal);
  clearTimeout(timer);
  return bytes.subarray(0, bytes.lastIndexOf("\n") + 1).toString();
}
