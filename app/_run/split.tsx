// Written here because react-resizable-panels is a ninth of the page's script, and this needs one handle.
import { useRef, useState, type KeyboardEvent, type PointerEvent, type ReactElement, type ReactNode } from "react";

/** The left pane's share of the width, in percent. */
const SHARE = { least: 25, usual: 60, most: 78, step: 5 };

/** Two panes with a handle between them. The server draws this for a phone too, where only the left one shows. */
export function Split({ left, right }: { left: ReactNode; right: ReactNode }): ReactElement {
  const box = useRef<HTMLDivElement>(null);
  const [share, setShare] = useState(SHARE.usual);
  const resize = (to: number): void => setShare(Math.min(SHARE.most, Math.max(SHARE.least, to)));

  function onPointerMove({ currentTarget, pointerId, clientX }: PointerEvent): void {
    if (box.current === null || !currentTarget.hasPointerCapture(pointerId)) return;
    const { x, width } = box.current.getBoundingClientRect();
    resize(((clientX - x) / width) * 100);
  }
  function onKeyDown(event: KeyboardEvent): void {
    const to = { ArrowLeft: share - SHARE.step, ArrowRight: share + SHARE.step, Home: 0, End: 100 }[event.key];
    if (to === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    resize(to);
  }

  return (
    <div ref={box} className="flex min-h-0 flex-1">
      <div id="view" style={{ width: `${share}%` }} className="shrink-0 overflow-auto max-md:w-full!">
        {left}
      </div>
      <div
        role="separator"
        tabIndex={0}
        aria-label="Resize the details"
        aria-controls="view"
        aria-orientation="vertical"
        aria-valuemin={SHARE.least}
        aria-valuemax={SHARE.most}
        aria-valuenow={Math.round(share)}
        onPointerDown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
        onPointerMove={onPointerMove}
        onDoubleClick={() => resize(SHARE.usual)}
        onKeyDown={onKeyDown}
        className="relative z-10 w-px shrink-0 cursor-col-resize touch-none bg-line outline-none select-none after:absolute after:inset-y-0 after:-right-2 after:-left-0.5 hover:bg-accent focus-visible:bg-accent focus-visible:ring-1 focus-visible:ring-accent max-md:hidden"
      />
      <div className="min-w-0 flex-1 overflow-auto max-md:hidden">{right}</div>
    </div>
  );
}
