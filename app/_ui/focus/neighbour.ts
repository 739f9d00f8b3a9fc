const CONTROLS = "a[href], button, input, select, textarea, summary, [tabindex]";
/** The search ends at these, since what lies beyond them has nothing to do with what went. */
const BOUNDS = "main, header, [role=dialog], [role=menu]";

function controlsIn(area: Element): HTMLElement[] {
  return [...area.querySelectorAll<HTMLElement>(CONTROLS)].filter(
    (control) =>
      control.tabIndex >= 0 &&
      !control.matches(":disabled, [inert] *") &&
      control.checkVisibility({ visibilityProperty: true }),
  );
}

interface Removal {
  /** Where the control was. */
  gap: Range;
  parent: Element | null;
  /** What came into the page as it went. */
  added: ReadonlySet<Node>;
}

function isWithin(nodes: ReadonlySet<Node>, node: Node | null): boolean {
  return node !== null && (nodes.has(node) || isWithin(nodes, node.parentNode));
}

/** In the smallest area around a removed control that has any: the first new control, else the next, else the last. */
export function neighbourOf({ gap, parent, added }: Removal): HTMLElement | null {
  const { startContainer } = gap;
  let area = startContainer instanceof HTMLElement ? startContainer : startContainer.parentElement;
  for (; area !== null && area !== document.body; area = area.parentElement) {
    const controls = controlsIn(area);
    const nearest =
      controls.find((control) => isWithin(added, control)) ??
      controls.find((control) => gap.comparePoint(control, 0) > 0) ??
      controls.at(-1);
    if (nearest) return nearest;
    // A text whose last "Show more" went is itself what the reader wants.
    if ((area === parent && area.textContent !== "") || area.matches(BOUNDS)) return area;
  }
  return null;
}
