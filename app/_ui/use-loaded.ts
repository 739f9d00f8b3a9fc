import { useEffect, useEffectEvent, useState } from "react";
import { useAccessChanges } from "./access-changes";
import { ApiError, messageOf } from "./api";

export interface Loaded<Value> {
  /** What the last load gave. While `loading`, that was for an earlier key. */
  value: Value | undefined;
  loading: boolean;
  error: string | null;
  retry: () => void;
}

function isDenied(error: unknown): boolean {
  return error instanceof ApiError && [401, 403, 404].includes(error.status);
}

/**
 * Loads again whenever the key changes, and abandons the load before. A null key loads nothing. After a change of
 * access or a deletion it loads again quietly, and gives up what the server now denies.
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
    start(request.signal).then(
      (value) => request.signal.aborted || setResult({ of: wanted, value }),
      (error: unknown) =>
        request.signal.aborted ||
        setResult(({ value }) => ({ of: wanted, value: isDenied(error) ? undefined : value, error: messageOf(error) })),
    );
    return () => request.abort();
  }, [wanted, changes]);

  const isCurrent = result.of === wanted;
  return {
    value: result.value,
    loading: wanted !== null && !isCurrent,
    error: isCurrent ? (result.error ?? null) : null,
    retry: () => setAttempt(attempt + 1),
  };
}
