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

export function dropFromTab(...keys: string[]): void {
  withStorage((storage) => keys.forEach((key) => storage.removeItem(`runglass.${key}`)));
}

export function clearTab(): void {
  withStorage((storage) => storage.clear());
}

/** What is kept under the first key that has anything. */
export function useKeptInTab(...keys: string[]): string | null {
  return useSyncExternalStore(
    () => () => {},
    () =>
      withStorage(
        (storage) => keys.map((key) => storage.getItem(`runglass.${key}`)).find((text) => text !== null) ?? null,
      ),
    () => null,
  );
}
