import * as z from "zod";
import { changeNote, deleteNote, noteChange } from "@/lib/features/notes/notes";
import { route } from "@/lib/http/route";
import { runParams } from "@/lib/http/run-params";
import { noteView } from "@/lib/reader/annotation-views";

const params = runParams.extend({ note: z.string() });

export const PATCH = route(
  { summary: "Edit, resolve or reopen a note", params, body: noteChange, response: noteView },
  ({ viewer, params: { note, ...run }, body }) => changeNote(viewer, run, note, body),
);

export const DELETE = route({ summary: "Delete a note", params }, ({ viewer, params: { note, ...run } }) =>
  deleteNote(viewer, run, note),
);
