import { useSyncExternalStore } from "react";

/** A browser may forbid storage, and nothing is then kept. */
function withStorage<Result>(work: (storage: Storage) => Result): Result | null {
  try {
    return work(sessionStorage);
  } catch {
    return null;
  }
}

export function keepInTab(key: string, text: string): void {
  withStorage((storage) => storage.setItem(`runglass.${key}`, text));
}

export function useKeptInTab(key: string): string | null {
  return useSyncExternalStore(
    () => () => {},
    () => withStorage((storage) => storage.getItem(`runglass.${key}`)),
    () => null,
  );
}
