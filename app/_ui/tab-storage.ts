import { useLayoutEffect, useSyncExternalStore } from "react";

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

/** A session can end without a sign-out, and what it kept is not for the next person. */
export function useOwnTab(email: string): void {
  // Before the page's own effects keep anything.
  useLayoutEffect(() => {
    const owner = withStorage((storage) => storage.getItem("runglass.owner"));
    if (owner !== null && owner !== email) clearTab();
    keepInTab("owner", email);
  }, [email]);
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
