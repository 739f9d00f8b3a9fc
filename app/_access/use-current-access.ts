import { useEffect, useEffectEvent, useState } from "react";
import type { AccessSnapshot, CurrentAccess } from "@/lib/access/snapshot";
import { ACCESS_CHECK_MS } from "../_ui/access-changes";
import { api } from "../_ui/api";
import { withQuery } from "../_ui/paths";
import { useIsVisible } from "../_ui/use-media";

// A hidden tab also checks at once when it is shown.
const HIDDEN_CHECK_MS = 10_000;
const TIMEOUT_MS = 5000;

export function isSameAccess(one: CurrentAccess, other: CurrentAccess): boolean {
  return JSON.stringify(one) === JSON.stringify(other);
}

/**
 * The viewer's access, kept current. `onStale` is called at each check that finds it other than `rendered`. It asks
 * again and again, where a stream would take a second of the six connections that a browser allows to a host.
 */
export function useCurrentAccess(
  rendered: AccessSnapshot,
  share: string | undefined,
  onStale: () => void,
): CurrentAccess {
  const [checked, setChecked] = useState<{ since: AccessSnapshot; access: CurrentAccess } | null>(null);
  const visible = useIsVisible();
  const receive = useEffectEvent((access: CurrentAccess) => {
    setChecked((last) =>
      last?.since === rendered && isSameAccess(last.access, access) ? last : { since: rendered, access },
    );
    if (!("ended" in access) && !isSameAccess(access, rendered)) onStale();
  });

  useEffect(() => {
    const stopped = new AbortController();
    let timer: ReturnType<typeof setTimeout> | undefined;
    async function check(): Promise<void> {
      const signal = AbortSignal.any([stopped.signal, AbortSignal.timeout(TIMEOUT_MS)]);
      // A server that cannot be reached has changed nothing, and is asked again.
      const access = await api<CurrentAccess>("GET", withQuery("/api/access", { share }), undefined, signal).catch(
        () => null,
      );
      if (stopped.signal.aborted) return;
      if (access !== null) receive(access);
      timer = setTimeout(check, visible ? ACCESS_CHECK_MS : HIDDEN_CHECK_MS);
    }
    void check();
    return () => {
      stopped.abort();
      clearTimeout(timer);
    };
  }, [rendered, share, visible]);

  return checked?.since === rendered ? checked.access : rendered;
}
