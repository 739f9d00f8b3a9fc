import { useEffect, useRef, useState, type RefObject } from "react";

const NEAR_END_PX = 24;

/**
 * Keeps a scrolling box at its end while `active`, until the reader scrolls up. The box must have one child, whose
 * growth is watched.
 */
export function useTail(box: RefObject<HTMLElement | null>, active: boolean): { left: boolean; rejoin: () => void } {
  const [left, setLeft] = useState(false);
  const follows = useRef(true);

  useEffect(() => {
    const element = box.current;
    if (!active || !element?.firstElementChild) return;
    let lastTop = element.scrollTop;
    const onScroll = (): void => {
      const atEnd = element.scrollHeight - element.clientHeight - element.scrollTop < NEAR_END_PX;
      if (atEnd || element.scrollTop < lastTop) follows.current = atEnd;
      lastTop = element.scrollTop;
      setLeft(!follows.current);
    };
    const growth = new ResizeObserver(() => {
      if (follows.current) element.scrollTo({ top: element.scrollHeight });
    });
    growth.observe(element.firstElementChild);
    element.addEventListener("scroll", onScroll, { passive: true });
    return () => {
      growth.disconnect();
      element.removeEventListener("scroll", onScroll);
    };
  }, [box, active]);

  return { left: active && left, rejoin: () => box.current?.scrollTo({ top: box.current.scrollHeight }) };
}
