import { useEffect, useEffectEvent, useState } from "react";
import { messageOf } from "@/lib/errors/refusal";
import { useAccessChanges } from "./access-changes";
import { ApiError } from "./api";

export interface Loaded<Value> {
  /** What the last load gave. While `loading`, that was for an earlier key. */
  value: Value | undefined;
  loading: boolean;
  error: string | null;
  retry: () => void;
}

const FIRST_RETRY_MS = 1000;
const LONGEST_RETRY_MS = 15_000;

/** The connection or the server failed, and the same request may yet succeed. */
function mayPass(error: unknown): boolean {
  return error instanceof ApiError
    ? error.status === 0 || error.status === 429 || error.status >= 500
    : error instanceof TypeError;
}

function isDenied(error: unknown): boolean {
  return error instanceof ApiError && [401, 403, 404].includes(error.status);
}

/**
 * Loads again whenever the key changes, and abandons the load before. A null key loads nothing. After a change of
 * access or a deletion it loads again quietly, and gives up what the server now denies. A failure that may pass is
 * shown, and tried again.
 */
export function useLoaded<Value>(key: string | null, load: (signal: AbortSignal) => Promise<Value>): Loaded<Value> {
  const [attempt, setAttempt] = useState(0);
  const [result, setResult] = useState<{ of?: string; value?: Value; error?: string }>({});
  const wanted = key === null ? null : `${attempt} ${key}`;
  const changes = useAccessChanges().count;
  const start = useEffectEvent(load);

  useEffect(() => {
    if (wanted === null) return;
    const request = new AbortController();
    let timer: ReturnType<typeof setTimeout> | undefined;
    function ask(of: string, retryMs: number): void {
      start(request.signal).then(
        (value) => request.signal.aborted || setResult({ of, value }),
        (error: unknown) => {
          if (request.signal.aborted) return;
          setResult(({ value }) => ({ of, value: isDenied(error) ? undefined : value, error: messageOf(error) }));
          if (mayPass(error)) timer = setTimeout(() => ask(of, Math.min(LONGEST_RETRY_MS, 2 * retryMs)), retryMs);
        },
      );
    }
    ask(wanted, FIRST_RETRY_MS);
    return () => {
      request.abort();
      clearTimeout(timer);
    };
  }, [wanted, changes]);

  const isCurrent = result.of === wanted;
  return {
    value: result.value,
    loading: wanted !== null && !isCurrent,
    error: isCurrent ? (result.error ?? null) : null,
    retry: () => setAttempt(attempt + 1),
  };
}
