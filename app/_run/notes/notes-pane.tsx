import { X } from "lucide-react";
import { useState, type ReactElement } from "react";
import { IconButton } from "@/app/_ui/button";
import { Notice } from "@/app/_ui/notice";
import { CutAtEnd } from "@/app/_ui/one-line";
import { groupBy } from "@/lib/json/group-by";
import type { NoteView } from "@/lib/reader/annotation-views";
import { nameOf, useScene } from "../scene";
import { Composer } from "./composer";
import { highestNoteLevel, LevelChoice } from "./level-choice";
import { NoteThread } from "./note-thread";
import { Scores } from "./scores";
import type { Annotations } from "./use-annotations";

export const NOTE_BOX = "new-note";
export const NOTES_BUTTON = "notes-button";

export function NotesPane({ annotations }: { annotations: Annotations }): ReactElement {
  const scene = useScene();
  const { source, chosen, setAddress } = scene;
  const [level, setLevel] = useState(highestNoteLevel(scene));
  const [isOnRun, setIsOnRun] = useState(false);
  const step = isOnRun ? null : (chosen?.step.id ?? null);
  const [answered, setAnswered] = useState<readonly NoteView[]>([]);
  // A note that is deleted keeps its place while a reply to it is being written, which would otherwise go with it.
  const deleted = answered
    .filter(({ id }) => !annotations.notes.some((note) => note.id === id))
    .map((note) => ({ ...note, text: "", author: null, edited_at: null }));
  const replies = groupBy([...annotations.notes, ...deleted], ({ reply_to }) => reply_to);
  const notes = (replies.get(null) ?? []).toSorted((left, right) => Number(left.resolved) - Number(right.resolved));
  async function add(text: string): Promise<void> {
    await annotations.change("POST", "/notes", { text, level, step });
    // A lower level is chosen for one note: the next may quote what its readers must not see.
    setLevel(highestNoteLevel(scene));
  }
  function close(): void {
    document.getElementById(NOTES_BUTTON)?.focus();
    setAddress({ note: null });
  }
  const target = (onRun: boolean, words: string): ReactElement => (
    <button
      type="button"
      aria-pressed={onRun === isOnRun}
      onClick={() => setIsOnRun(onRun)}
      className="h-6 min-w-0 flex-1 truncate rounded px-2 text-xs font-medium text-muted aria-pressed:bg-ink/7 aria-pressed:text-ink"
    >
      <CutAtEnd>{words}</CutAtEnd>
    </button>
  );
  return (
    <aside
      aria-label="Notes and scores"
      className="z-20 flex w-88 shrink-0 flex-col border-l bg-surface max-xl:absolute max-xl:inset-y-0 max-xl:right-0 max-xl:shadow-float max-md:w-full"
    >
      <div className="flex h-10 shrink-0 items-center border-b pr-2 pl-4">
        <h2 className="flex-1 font-medium">Notes and scores</h2>
        <IconButton icon={X} label="Close the notes" onClick={close} />
      </div>
      <div className="flex min-h-0 flex-1 flex-col gap-4 overflow-y-auto px-4 py-3">
        {annotations.error && <Notice tone="bad">{annotations.error}</Notice>}
        {chosen && (
          <div
            role="group"
            aria-label="What a new note or score goes on"
            className="flex shrink-0 items-center gap-0.5 rounded-md border p-0.5"
          >
            <span className="shrink-0 px-1.5 text-xs text-faint">Add new</span>
            {target(false, `On ${nameOf(chosen.step, scene)}`)}
            {target(true, "On the whole run")}
          </div>
        )}
        {source.level === "names" ? (
          <p className="text-xs text-faint">Scores are hidden at the names level.</p>
        ) : (
          <Scores annotations={annotations} step={step} />
        )}
        <section aria-label="Notes" className="flex flex-col gap-2">
          <h3 className="text-xs font-medium text-faint">Notes</h3>
          <Composer id={NOTE_BOX} label="Write a note" submit="Add note" level={level} onSubmit={add}>
            <LevelChoice value={level} onChange={setLevel} />
          </Composer>
          <ul className="mt-1 flex flex-col gap-2 empty:hidden">
            {notes.map((note) => (
              <NoteThread
                key={note.id}
                note={note}
                replies={replies.get(note.id) ?? []}
                annotations={annotations}
                isReplying={answered.some(({ id }) => id === note.id)}
                setIsReplying={(is) =>
                  setAnswered((all) => (is ? [...all, note] : all.filter(({ id }) => id !== note.id)))
                }
              />
            ))}
          </ul>
        </section>
        <p className="mt-auto text-xs text-faint">
          Notes and scores are outside the evidence: no seal covers them, and no link shows them.
        </p>
      </div>
    </aside>
  );
}
