import { useCallback, useEffect, useState } from "react";
import { useAccessChanges } from "@/app/_ui/access-changes";
import { api } from "@/app/_ui/api";
import { projectApiPath, withQuery } from "@/app/_ui/paths";
import { messageOf } from "@/lib/errors/refusal";
import type { ConnectionView } from "@/lib/features/connect/connection";

const POLL_MS = 2000;

export interface LiveConnection {
  connection: ConnectionView;
  /** Why the last look failed. */
  error: string | null;
  refresh(): Promise<void>;
}

/** Polled, since refusals and new agents change no run and so reach no feed. With a key's id, only its run counts. */
export function useConnection(project: string, initial: ConnectionView, key: string | null): LiveConnection {
  const [read, setRead] = useState({ key, connection: initial });
  const [error, setError] = useState<string | null>(null);

  const refresh = useCallback(async () => {
    try {
      setRead({
        key,
        connection: await api<ConnectionView>("GET", withQuery(`${projectApiPath(project)}/connection`, { key })),
      });
      setError(null);
    } catch (failure) {
      setError(messageOf(failure));
    }
  }, [project, key]);

  useEffect(() => {
    const timer = setInterval(() => document.hidden || void refresh(), POLL_MS);
    return () => clearInterval(timer);
  }, [refresh]);

  const changes = useAccessChanges().count;
  useEffect(() => {
    if (changes === 0) return;
    const timer = setTimeout(refresh);
    return () => clearTimeout(timer);
  }, [changes, refresh]);

  return { connection: read.key === key ? read.connection : { ...read.connection, latest: null }, error, refresh };
}
