import { connect, FeedError } from "./connection";
import type { ClientFeedItem, Level } from "./items";

export type FeedState = "connecting" | "live" | "reconnecting" | "ended";

export interface FeedOptions<Item = ClientFeedItem> {
  /** The site's address. Leave it out in a page that the site itself serves. */
  url?: string;
  project: string;
  run: string;
  level: Level;
  /** A personal token. */
  token?: string;
  /** A share link's token. */
  share?: string;
  /** Start after the item with this `n`. */
  after?: number;
  /** With `after`, the `log` of the feed that gave those items. If the run was rewritten since, the feed starts again. */
  log?: string;
  /** Wait for a later part of the run, and do not end at its last `done`. */
  stay?: boolean;
  payloads?: "omit" | "new";
  /** Read a run whose evidence does not verify. */
  unverified?: boolean;
  /** Ends the loop, with no error. */
  signal?: AbortSignal;
  onState?: (state: FeedState) => void;
  /** Replaces `JSON.parse`, which rounds integers above 2^53. */
  parse?: (text: string) => Item;
  /** How long a silent connection is trusted. */
  silenceMs?: number;
  fetch?: typeof fetch;
}

export interface Feed<Item = ClientFeedItem> extends AsyncIterable<Item> {
  /** The same items, as many at a time as have arrived. */
  batches(): AsyncGenerator<Item[], void>;
  /** Names the log that the items so far came from. */
  readonly log: string | undefined;
}

interface Envelope {
  type: string;
  n?: number;
  reason?: string;
}

const FIRST_RETRY_MS = 200;
const LONGEST_RETRY_MS = 4000;
const TRIES_AFTER_REWRITE = 8;

function addressOf(options: FeedOptions<unknown>, after: number, log: string | undefined): string {
  const query = new URLSearchParams({ level: options.level });
  if (after > 0) query.set("after", String(after));
  if (after > 0 && log !== undefined) query.set("log", log);
  if (options.stay) query.set("stay", "1");
  if (options.unverified) query.set("unverified", "1");
  if (options.payloads) query.set("payloads", options.payloads);
  if (options.share) query.set("share", options.share);
  const run = `api/projects/${encodeURIComponent(options.project)}/runs/${encodeURIComponent(options.run)}`;
  const address = `${options.url?.replace(/\/+$/, "") ?? ""}/${run}/feed?${query}`;

  // Checked here, since `fetch` would report a mistyped address like a lost connection, to be retried for ever.
  const base = (globalThis as { location?: { href: string } }).location?.href;
  if (!URL.canParse(address, base) || !new URL(address, base).protocol.startsWith("http")) {
    throw new TypeError('The feed needs the site\'s address as "url", such as "https://runglass.example.com".');
  }
  return address;
}

function backOff(failures: number, signal: AbortSignal | undefined): Promise<void> {
  // Spread out, so that the viewers of a restarted server do not all return at once.
  const ms = Math.min(LONGEST_RETRY_MS, FIRST_RETRY_MS * 2 ** failures) * (0.5 + Math.random() / 2);
  return new Promise((resolve) => {
    const timer = setTimeout(wake, ms);
    signal?.addEventListener("abort", wake);
    function wake(): void {
      clearTimeout(timer);
      signal?.removeEventListener("abort", wake);
      resolve();
    }
  });
}

async function* readBatches<Item extends Envelope>(
  options: FeedOptions<Item>,
  feed: { log: string | undefined },
): AsyncGenerator<Item[], void> {
  const { signal, onState, parse = JSON.parse as (text: string) => Item } = options;
  let after = options.after ?? 0;
  let isRewritten = false;
  onState?.("connecting");

  for (let failures = 0; !signal?.aborted; failures++) {
    let last: Item | undefined;
    // A link may be made before its run begins.
    let isAwaited = false;
    const connection = connect({
      url: addressOf(options, after, feed.log),
      headers: options.token ? { authorization: `Bearer ${options.token}` } : {},
      fetch: options.fetch ?? fetch,
      silenceMs: options.silenceMs ?? 45_000,
      signal,
      onOpen(log) {
        // While items of an older log are held, the site must go on being asked about that one.
        if (after === 0 || feed.log === undefined) feed.log = log;
        onState?.("live");
      },
    });
    try {
      let next = await connection.next();
      for (; !next.done; next = await connection.next()) {
        const items = next.value.map((text) => parse(text));
        last = items.at(-1) ?? last;
        // After any other drop the next request either resumes, or is refused with the reason.
        const batch = items.filter((item) => item.type !== "dropped" || item.reason === "rewritten");
        if (batch.length === 0) continue;
        after = batch.at(-1)?.n ?? 0;
        isRewritten = batch.at(-1)?.type === "dropped";
        failures = 0;
        yield batch;
      }
      if (next.value === "finished" || (next.value === "closed" && last?.type === "done" && !options.stay)) {
        return onState?.("ended");
      }
    } catch (error) {
      // A run that is being read again is missing until its first lines are stored.
      const isMissing = error instanceof FeedError && error.status === 404;
      isAwaited = isMissing && error.code === "not_begun";
      if (!isAwaited && (!isMissing || !isRewritten || failures > TRIES_AFTER_REWRITE)) throw error;
    } finally {
      await connection.return("lost");
    }
    if (signal?.aborted) return;
    if (!isAwaited) onState?.("reconnecting");
    await backOff(isAwaited ? Math.min(failures, 2) : failures, signal);
  }
}

/**
 * A run's items, from its beginning and then live, with no gap and no repeat. A lost connection is resumed; a
 * refusal, such as lost access, is thrown as a `FeedError`.
 */
export function openFeed<Item extends Envelope = ClientFeedItem>(options: FeedOptions<Item>): Feed<Item> {
  const feed = {
    log: options.log,
    batches: (): AsyncGenerator<Item[], void> => readBatches(options, feed),
    async *[Symbol.asyncIterator]() {
      for await (const batch of feed.batches()) yield* batch;
    },
  };
  return feed;
}
