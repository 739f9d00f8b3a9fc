import { useSearchParams } from "next/navigation";
import { useEffect, useRef, useState } from "react";
import { useIsPhone } from "@/app/_ui/use-media";

const KEYS = ["view", "step", "t", "find", "show", "plumbing", "zoom", "thread", "note"] as const;

/** What the address holds of the page. Null is the default. */
export type Address = Record<(typeof KEYS)[number], string | null>;
export type SetAddress = (change: Partial<Address>) => void;

// Safari refuses more than 100 changes of address in 30 seconds, and a held key makes more.
const WRITE_EVERY_MS = 320;

/** On a phone a step covers the run, so opening one adds an entry to the history, and Back closes it. */
export function useAddress(): [Address, SetAddress] {
  const query = useSearchParams();
  const [address, setAddress] = useState(() => Object.fromEntries(KEYS.map((key) => [key, query.get(key)])) as Address);
  const writtenAt = useRef(0);
  const phone = useIsPhone();
  const isOnStepEntry = useRef(false);

  useEffect(() => {
    const path = location.pathname;
    function follow(): void {
      if (location.pathname !== path) return;
      const step = new URLSearchParams(location.search).get("step");
      isOnStepEntry.current = phone && Boolean(step);
      setAddress((last) => ({ ...last, step }));
    }
    addEventListener("popstate", follow);
    return () => removeEventListener("popstate", follow);
  }, [phone]);

  useEffect(() => {
    const hadStep = Boolean(new URLSearchParams(location.search).get("step"));
    const opens = phone && !hadStep && Boolean(address.step);
    if (isOnStepEntry.current && hadStep && !address.step) {
      isOnStepEntry.current = false;
      return history.back();
    }
    function write(): void {
      const url = new URL(location.href);
      for (const key of KEYS) {
        const value = address[key];
        if (value === null) url.searchParams.delete(key);
        else url.searchParams.set(key, value);
      }
      if (url.href === location.href) return;
      writtenAt.current = Date.now();
      isOnStepEntry.current ||= opens;
      history[opens ? "pushState" : "replaceState"](null, "", url);
    }
    const wait = writtenAt.current + WRITE_EVERY_MS - Date.now();
    if (wait <= 0 || opens) return write();
    const timer = setTimeout(write, wait);
    return () => clearTimeout(timer);
  }, [address, phone]);

  return [address, (change) => setAddress((last) => ({ ...last, ...change }))];
}
