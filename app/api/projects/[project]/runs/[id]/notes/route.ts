import { addNote, newNote } from "@/lib/features/notes/notes";
import { route } from "@/lib/http/route";
import { runParams } from "@/lib/http/run-params";
import { getNotes } from "@/lib/reader/annotations/read";
import { annotationQuery, notePage, noteView } from "@/lib/reader/annotation-views";

export const GET = route(
  { summary: "A run's notes and replies, oldest first", params: runParams, query: annotationQuery, response: notePage },
  ({ viewer, params, query }) => getNotes(viewer, params, query),
);

export const POST = route(
  { summary: "Write a note or a reply", params: runParams, body: newNote, response: noteView, status: 201 },
  ({ viewer, params, body }) => addNote(viewer, params, body),
);
