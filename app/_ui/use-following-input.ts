import { useEffect, useRef, type RefObject } from "react";

/** For a box that shows a value from the address, which Back changes. Drawn anew by a key, it would lose the focus. */
export function useFollowingInput(value: string): RefObject<HTMLInputElement | null> {
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => {
    if (input.current !== null) input.current.value = value;
  }, [value]);
  return input;
}
