export type TextBox = HTMLInputElement | HTMLTextAreaElement;

export function isTextBox(element: Element | null): element is TextBox {
  return (
    element instanceof HTMLTextAreaElement || (element instanceof HTMLInputElement && element.selectionStart !== null)
  );
}

/** Whether someone who presses this key in a box means to go on typing there. */
export function staysInBox({ key, target, ctrlKey, metaKey }: KeyboardEvent): boolean {
  if (key === "Enter") return target instanceof HTMLTextAreaElement && !ctrlKey && !metaKey;
  return key !== "Escape" && key !== "Tab";
}

/** Moves the caret to the box that has taken a removed one's id, if there is one. */
export function resumeTyping({ id, selectionStart, selectionEnd }: TextBox): boolean {
  const box = document.getElementById(id);
  if (!isTextBox(box)) return false;
  box.focus();
  box.setSelectionRange(selectionStart, selectionEnd);
  return true;
}

/** The rest of a sentence would be taken for the page's keys, and give a score. So it is ignored until its writer moves on. */
export function ignoreTyping(): void {
  const movedOn = new AbortController();
  const options = { capture: true, signal: movedOn.signal };
  function onKey(event: KeyboardEvent): void {
    const { key, ctrlKey, metaKey } = event;
    if (key === "Escape" || key === "Tab") movedOn.abort();
    else if (key === "Enter" || (key.length === 1 && !ctrlKey && !metaKey)) event.preventDefault();
  }
  window.addEventListener("keydown", onKey, options);
  window.addEventListener("pointerdown", () => movedOn.abort(), options);
  // A page that is drawn anew in several steps gets the focus more than once.
  window.addEventListener("focusin", () => document.activeElement?.matches("main") || movedOn.abort(), options);
}
