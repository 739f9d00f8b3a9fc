import * as z from "zod";
import { listPeople, people } from "@/lib/features/notes/people";
import { route } from "@/lib/http/route";
import { levelQuery } from "@/lib/http/run-params";

export const GET = route(
  {
    summary: "Whom a note at a level can mention",
    params: z.object({ project: z.string() }),
    query: levelQuery,
    response: people,
  },
  ({ viewer, params, query }) => listPeople(viewer, params.project, query.level),
);
