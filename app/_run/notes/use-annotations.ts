import { createContext, use, useMemo, useState } from "react";
import { useAccessChanges } from "@/app/_ui/access-changes";
import { api } from "@/app/_ui/api";
import { runApiPath } from "@/app/_ui/paths";
import { useLoaded } from "@/app/_ui/use-loaded";
import { useWhileVisible } from "@/app/_ui/use-while-visible";
import { groupBy } from "@/lib/json/group-by";
import { idsByHashIn } from "@/lib/outline/tree/ids-by-hash";
import type { Tree } from "@/lib/outline/tree/tree";
import type { NotePage, NoteView, RunMarks, ScorePage, ScoreView } from "@/lib/reader/annotation-views";
import { sourceUrl, type RunSource } from "../data/source";

const REST_MS = 2000;
const NONE: readonly never[] = [];

/** Who is signed in. A link's visitor has no notes or scores. */
export interface Reader {
  email: string;
  admin: boolean;
}

export interface Annotations {
  reader: Reader;
  marks: RunMarks | undefined;
  notes: readonly NoteView[];
  scores: readonly ScoreView[];
  /** For a score's step. `notes` have the tree's ids already. */
  idsByHash: ReadonlyMap<unknown, string>;
  /** By step, the notes that are not resolved. */
  openNotes: ReadonlyMap<string | null, NoteView[]>;
  error: string | null;
  /** Calls the API at a path below the run's, and then reads everything again. */
  change(method: "POST" | "PUT" | "PATCH" | "DELETE", path: string, body?: unknown): Promise<void>;
}

export const AnnotationsContext = createContext<Annotations | null>(null);

export function useAnnotations(): Annotations | null {
  return use(AnnotationsContext);
}

/** A run's notes and scores, kept current. */
export function useLiveAnnotations(source: RunSource, reader: Reader | undefined, tree: Tree): Annotations | null {
  const [marks, setMarks] = useState<RunMarks>();
  const get = <Reply>(path: string, signal?: AbortSignal): Promise<Reply> =>
    api("GET", sourceUrl(source, path), undefined, signal);
  const look = async (signal?: AbortSignal): Promise<void> => {
    if (reader === undefined) return;
    const now = await get<RunMarks>("/marks", signal);
    setMarks((last) => (JSON.stringify(last) === JSON.stringify(now) ? last : now));
  };
  useWhileVisible(look, REST_MS, String(useAccessChanges().count));
  const { value, error } = useLoaded(marks?.revision ?? null, async (signal) => {
    const [{ notes }, { scores }] = await Promise.all([
      get<NotePage>("/notes", signal),
      source.level === "names" ? { scores: [] } : get<ScorePage>("/scores", signal),
    ]);
    return { notes, scores };
  });
  const { notes: given = NONE, scores = NONE } = value ?? {};
  const isOnSteps = [...given, ...scores].some(({ step }) => step !== null);
  const idsByHash = useMemo(() => (isOnSteps ? idsByHashIn(tree) : new Map<unknown, string>()), [isOnSteps, tree]);
  const notes = useMemo(
    () => given.map((note) => ({ ...note, step: idsByHash.get(note.step) ?? note.step })),
    [given, idsByHash],
  );
  const openNotes = useMemo(
    () =>
      groupBy(
        notes.filter((note) => note.reply_to === null && !note.resolved),
        ({ step }) => step,
      ),
    [notes],
  );
  if (reader === undefined) return null;

  async function change(method: Parameters<Annotations["change"]>[0], path: string, body?: unknown): Promise<void> {
    await api(method, runApiPath(source) + path, body);
    // The change is made, and the next look makes up for one that fails.
    await look().catch(() => {});
  }
  return { reader, marks, notes, scores, idsByHash, openNotes, error, change };
}
