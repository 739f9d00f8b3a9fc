import { getMarks } from "@/lib/features/notes/marks";
import { route } from "@/lib/http/route";
import { levelQuery, runParams } from "@/lib/http/run-params";
import { runMarks } from "@/lib/reader/annotation-views";

export const GET = route(
  {
    summary: "Whether a run is starred or kept, and whether its notes or scores have changed",
    params: runParams,
    query: levelQuery,
    response: runMarks,
  },
  ({ viewer, params, query }) => getMarks(viewer, params, query.level),
);
