/** The server refused the feed, and asking again would not help. */
export class FeedError extends Error {
  override readonly name = "FeedError";

  constructor(
    message: string,
    /** The server's stable code for the cause. */
    readonly code: string,
    readonly status: number,
  ) {
    super(message);
  }
}

export interface Connection {
  url: string;
  headers: Record<string, string>;
  fetch: typeof fetch;
  silenceMs: number;
  signal: AbortSignal | undefined;
  /** `log` names the log that the items come from. */
  onOpen: (log: string | undefined) => void;
}

/** `finished`: there is nothing more to read. `closed`: the server ended the reply. `lost`: worth another try. */
export type Ending = "finished" | "closed" | "lost";

async function refusalOf(response: Response): Promise<FeedError> {
  const problem = (await response.json().catch(() => null)) as { code?: string; detail?: string } | null;
  const detail = problem?.detail ?? `The server answered ${response.status} with no feed. Check the run's address.`;
  return new FeedError(detail, problem?.code ?? "not_a_feed", response.status);
}

/** One request for the feed. Yields the JSON text of the items in each chunk that arrives. */
export async function* connect({
  url,
  headers,
  fetch,
  silenceMs,
  signal,
  onOpen,
}: Connection): AsyncGenerator<string[], Ending> {
  const request = new AbortController();
  const abort = (): void => request.abort();
  signal?.addEventListener("abort", abort);

  // A connection that died while a laptop slept raises no error. The server's heartbeats keep a live one talking.
  async function heard<Result>(waiting: Promise<Result>): Promise<Result | null> {
    const timer = setTimeout(abort, silenceMs);
    return waiting.catch(() => null).finally(() => clearTimeout(timer));
  }

  try {
    const response = await heard(
      fetch(url, { headers: { accept: "text/event-stream", ...headers }, signal: request.signal }),
    );
    if (response === null || response.status >= 500 || [408, 429].includes(response.status)) return "lost";
    if (response.status === 204) return "finished";
    const isFeed = response.ok && response.headers.get("content-type")?.startsWith("text/event-stream");
    if (!isFeed || response.body === null) throw await refusalOf(response);
    onOpen(response.headers.get("runglass-log") ?? undefined);

    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    for (let rest = ""; ;) {
      const chunk = await heard(reader.read());
      if (chunk === null) return "lost";
      if (chunk.done) return "closed";

      // Only the new text is split, so an item that spans many chunks is not scanned again and again.
      const lines = chunk.value.split("\n");
      lines[0] = rest + lines[0];
      rest = lines.pop() ?? "";
      yield lines.filter((line) => line.startsWith("data:")).map((line) => line.slice("data:".length));
    }
  } finally {
    signal?.removeEventListener("abort", abort);
    abort();
  }
}
