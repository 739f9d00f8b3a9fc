const CONTROLS = "a[href], button, input, select, textarea, summary, [tabindex]";
/** The search ends at these, since what lies beyond them has nothing to do with what went. */
const BOUNDS = "main, header, [role=dialog], [role=menu]";
/** What has the focus as a whole, such as the tree of steps. */
const PANE = ":not(a, button, input, select, textarea, summary)";
/** These only lead somewhere or open something. Any other may act on a second Enter, or take the page's keys as typing. */
const HARMLESS = `${PANE}, a, summary, button:is([aria-haspopup], [aria-expanded], [role=tab])`;

function controlsIn(area: Element): HTMLElement[] {
  return [...area.querySelectorAll<HTMLElement>(CONTROLS)].filter(
    (control) =>
      control.tabIndex >= 0 &&
      !control.matches(":disabled, [inert] *") &&
      control.checkVisibility({ visibilityProperty: true }),
  );
}

/** The control if it is harmless, else a harmless one in its row, else the row, from which Tab reaches it. */
function harmlessAt(control: HTMLElement): HTMLElement | null {
  const row = control.closest<HTMLElement>("tr, li") ?? control.parentElement;
  return row && ([control, ...controlsIn(row)].find((each) => each.matches(HARMLESS)) ?? row);
}

interface Removal {
  control: Element;
  /** Where the control was. */
  gap: Range;
  parent: Element | null;
  /** What came into the page as it went. */
  added: ReadonlySet<Node>;
}

function isWithin(nodes: ReadonlySet<Node>, node: Node | null): boolean {
  return node !== null && (nodes.has(node) || isWithin(nodes, node.parentNode));
}

/** In the smallest area around a removed control that has any: at the first new control, else the next, else the last. */
export function neighbourOf({ control: removed, gap, parent, added }: Removal): HTMLElement | null {
  const { startContainer } = gap;
  let area = startContainer instanceof HTMLElement ? startContainer : startContainer.parentElement;
  for (; area !== null && area !== document.body; area = area.parentElement) {
    const controls = controlsIn(area);
    const nearest =
      controls.find((control) => isWithin(added, control)) ??
      controls.find((control) => gap.comparePoint(control, 0) > 0) ??
      controls.at(-1);
    // A pane leaves Space to the player, and a control in its place would not.
    if (nearest && removed.matches(PANE))
      return controls.find((control) => isWithin(added, control) && control.matches(PANE)) ?? area;
    if (nearest) return harmlessAt(nearest);
    // A text whose last "Show more" went is itself what the reader wants.
    if ((area === parent && area.textContent !== "") || area.matches(BOUNDS)) return area;
  }
  return null;
}
