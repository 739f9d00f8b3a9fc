import { MessageSquare } from "lucide-react";
import type { ReactElement } from "react";
import { plural } from "@/app/_ui/format";
import { nameOf, useScene } from "../scene";
import { useAnnotations } from "./use-annotations";

/** In a step's row. */
export function NoteMark({ step }: { step: string }): ReactElement | null {
  const { setAddress } = useScene();
  const notes = useAnnotations()?.openNotes.get(step);
  if (notes === undefined) return null;
  return (
    <span
      role="img"
      aria-label={plural(notes.length, "note")}
      onClick={() => setAddress({ note: notes[0]?.id })}
      className="flex shrink-0 cursor-pointer items-center gap-0.5 text-xs text-accent"
    >
      <MessageSquare className="size-3 fill-accent-soft" />
      {notes.length > 1 && notes.length}
    </span>
  );
}

/** Above the player's track, where the steps with notes begin. */
export function TrackMarks(): ReactElement[] | null {
  const scene = useScene();
  const { whole, setAddress } = scene;
  const openNotes = useAnnotations()?.openNotes;
  if (!openNotes?.size || whole.finish <= whole.start) return null;
  return whole.nodes
    .filter(({ step }) => openNotes.has(step.id))
    .map(({ step, start }) => (
      <button
        key={step.id}
        type="button"
        aria-label={`The notes on ${nameOf(step, scene)}`}
        title={`The notes on ${nameOf(step, scene)}`}
        style={{ left: `${(100 * (start - whole.start)) / (whole.finish - whole.start)}%` }}
        onClick={() => setAddress({ step: step.id, note: openNotes.get(step.id)?.[0]?.id })}
        className="absolute -top-2.5 z-1 -translate-x-1/2 p-1 text-accent"
      >
        <MessageSquare className="size-2.5 fill-current" />
      </button>
    ));
}
