import { listScoreNames } from "@/lib/features/notes/scores";
import { route } from "@/lib/http/route";
import { levelQuery, runParams } from "@/lib/http/run-params";
import { scoreNames } from "@/lib/reader/annotation-views";

export const GET = route(
  {
    summary: "The names of a project's scores",
    params: runParams.pick({ project: true }),
    query: levelQuery,
    response: scoreNames,
  },
  ({ viewer, params, query }) => listScoreNames(viewer, params.project, query.level),
);
