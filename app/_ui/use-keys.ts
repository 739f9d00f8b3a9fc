import { useEffect, useEffectEvent } from "react";

const TAKES_TYPING = "input:not([type=range], [type=checkbox]), textarea, select, [role=dialog], [role=menu]";
// In a pane that is read from top to bottom, Space turns the page.
const TAKES_SPACE = "button, a, summary, [type=checkbox], [data-reading-pane]";

/**
 * Single-key shortcuts for a page, by `event.key`. They leave typing, menus and the browser's own keys alone.
 * `repeat` is for keys that only move. Any other acts once while held, or it would resolve a whole list of problems.
 */
export function useKeys(actions: Readonly<Record<string, (() => void) | undefined>>, { repeat = false } = {}): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    if (event.defaultPrevented || event.metaKey || event.ctrlKey || event.altKey) return;
    const target = event.target instanceof Element ? event.target : null;
    if (target?.closest(TAKES_TYPING) || (event.key === " " && target?.closest(TAKES_SPACE))) return;
    // The help shows capitals, and Caps Lock sends them.
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const action = actions[key];
    if (action === undefined) return;
    event.preventDefault();
    if (repeat || !event.repeat) action();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent): void => onKey(event);
    window.addEventListener("keydown", listener);
    return () => window.removeEventListener("keydown", listener);
  }, []);
}
