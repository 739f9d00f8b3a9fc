"use client";

import { useEffect } from "react";
import { neighbourOf } from "./neighbour";
import { ignoreTyping, isTextBox, resumeTyping, staysInBox } from "./typing";

interface Place {
  control: Element;
  parent: Element | null;
  /** The browser moves a range to the gap that its element leaves. */
  gap: Range;
  /** The dialog or menu that it is in, or else the page's body. */
  layer: Element;
  path: string;
}

function placeOf(control: Element): Place {
  const gap = document.createRange();
  gap.setStart(control, 0);
  const layer = control.closest("[role=dialog], [role=menu]") ?? document.body;
  return { control, parent: control.parentElement, gap, layer, path: location.pathname };
}

function moveOn(from: Place, changes: MutationRecord[]): void {
  const added = new Set(changes.flatMap(({ addedNodes }) => [...addedNodes]));
  // On another page, or one drawn anew at another level, nothing is a neighbour, and a link would take Space from the player.
  const isNewPage =
    from.path !== location.pathname || [...added].some((node) => node.contains(document.querySelector("h1")));
  const next = isNewPage ? document.querySelector("main") : neighbourOf({ ...from, added });
  if (next === null) return;
  if (next.tabIndex < 0) next.tabIndex = -1;
  // A live list also removes rows, and must not move the page under its reader.
  next.focus({ preventScroll: true });
}

function watch(signal: AbortSignal): void {
  // One for each open layer, since a dialog can remove the row that it was opened from.
  let places: Place[] = [];
  let isPointing = false;
  let isTyping = false;

  function note(): void {
    const { activeElement, body } = document;
    if (isPointing || activeElement === null || activeElement === body) return;
    const place = placeOf(activeElement);
    places = [...places.filter(({ layer }) => layer !== place.layer && layer.isConnected), place];
  }
  function onKey(event: KeyboardEvent): void {
    isTyping = staysInBox(event);
    isPointing = false;
    note();
  }
  // After a click or a tap, a moved focus would only open a tooltip or a phone's keyboard.
  function onPointer(): void {
    isPointing = true;
    places = [];
  }
  const observer = new MutationObserver((changes) => {
    const place = places.findLast(({ layer }) => layer.isConnected);
    if (place === undefined) return;
    // A row that is moved takes its control along, and leaves the range behind.
    if (place.control.isConnected) return place.gap.selectNodeContents(place.control);
    places = places.filter((each) => each !== place);
    // A framed page must not take the focus from the page around it.
    if (document.activeElement !== document.body || !document.hasFocus()) return;
    const box = isTyping && place.path === location.pathname && isTextBox(place.control) ? place.control : null;
    if (box && resumeTyping(box)) return;
    moveOn(place, changes);
    if (box) ignoreTyping();
  });

  observer.observe(document.body, { childList: true, subtree: true });
  signal.addEventListener("abort", () => observer.disconnect());
  window.addEventListener("focusin", note, { capture: true, signal });
  window.addEventListener("keydown", onKey, { capture: true, signal });
  window.addEventListener("pointerdown", onPointer, { capture: true, signal });
}

/** When the control that has the keyboard's focus leaves the page, and nothing else takes the focus, a neighbour does. */
export function KeepFocus(): null {
  useEffect(() => {
    const mounted = new AbortController();
    watch(mounted.signal);
    return () => mounted.abort();
  }, []);
  return null;
}
