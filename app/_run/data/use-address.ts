import { useSearchParams } from "next/navigation";
import { useEffect, useRef, useState } from "react";

const KEYS = ["view", "step", "t", "find", "show", "plumbing", "zoom", "thread"] as const;

/** What the address holds of the page. Null is the default. */
export type Address = Record<(typeof KEYS)[number], string | null>;
export type SetAddress = (change: Partial<Address>) => void;

// Safari refuses more than 100 changes of address in 30 seconds, and a held key makes more.
const WRITE_EVERY_MS = 320;

export function useAddress(): [Address, SetAddress] {
  const query = useSearchParams();
  const [address, setAddress] = useState(() => Object.fromEntries(KEYS.map((key) => [key, query.get(key)])) as Address);
  const writtenAt = useRef(0);

  useEffect(() => {
    function write(): void {
      const url = new URL(location.href);
      for (const key of KEYS) {
        const value = address[key];
        if (value === null) url.searchParams.delete(key);
        else url.searchParams.set(key, value);
      }
      if (url.href === location.href) return;
      writtenAt.current = Date.now();
      history.replaceState(null, "", url);
    }
    const wait = writtenAt.current + WRITE_EVERY_MS - Date.now();
    if (wait <= 0) return write();
    const timer = setTimeout(write, wait);
    return () => clearTimeout(timer);
  }, [address]);

  return [address, (change) => setAddress((last) => ({ ...last, ...change }))];
}
