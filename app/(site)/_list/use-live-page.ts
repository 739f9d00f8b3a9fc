import { useEffect, useState } from "react";
import { api } from "@/app/_ui/api";
import { useIsVisible } from "@/app/_ui/use-media";
import type { RunPage } from "@/lib/reader/run-view";

const RETRY_MS = 2000;

// A list rests this many times as long as it took to read, so that a costly search cannot keep the server busy.
const REST_FACTOR = 3;

const NOT_YET: RunPage = { runs: [], next_cursor: null };

export interface LivePage {
  page: RunPage;
  /** How often it has been read again. */
  reads: number;
  connected: boolean;
}

/** A page of the list, read again whenever the server says that it may have changed. */
export function useLivePage(url: string, first: RunPage = NOT_YET): LivePage {
  const [read, setRead] = useState({ since: first, page: first, reads: 0 });
  const [connected, setConnected] = useState(true);
  const visible = useIsVisible();

  useEffect(() => {
    if (!visible || first === NOT_YET) return;
    const stopped = new AbortController();
    let changes: EventSource;
    let retry: ReturnType<typeof setTimeout> | undefined;
    let again: typeof retry;
    let waiting = 0;

    // One read at a time, so that an older reply cannot land on a newer one.
    async function look(): Promise<void> {
      if (waiting++ > 0) return;
      try {
        for (let seen = 0; seen !== waiting;) {
          seen = waiting;
          const began = performance.now();
          const page = await api<RunPage>("GET", url, undefined, stopped.signal);
          setRead(({ reads }) => ({ since: first, page, reads: reads + 1 }));
          await new Promise((resolve) => setTimeout(resolve, REST_FACTOR * (performance.now() - began)));
        }
      } catch {
        // The stream tells of a lost connection, and the access guard of lost access.
        clearTimeout(again);
        if (!stopped.signal.aborted) again = setTimeout(look, RETRY_MS);
      }
      waiting = 0;
    }

    function listen(): void {
      changes = new EventSource("/api/runs/changes");
      changes.onopen = () => setConnected(true);
      changes.onmessage = () => void look();
      // Left to itself, an EventSource gives up for good when a proxy answers for a restarting server.
      changes.onerror = () => {
        changes.close();
        setConnected(false);
        retry = setTimeout(listen, RETRY_MS);
      };
    }

    listen();
    return () => {
      stopped.abort();
      changes.close();
      clearTimeout(retry);
      clearTimeout(again);
    };
  }, [url, first, visible]);

  return { page: read.since === first ? read.page : first, reads: read.reads, connected };
}
