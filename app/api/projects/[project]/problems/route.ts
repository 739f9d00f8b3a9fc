import { listProblems } from "@/lib/features/problems/list";
import { problemPage, problemsQuery } from "@/lib/features/problems/view";
import { route } from "@/lib/http/route";
import { runParams } from "@/lib/http/run-params";

export const GET = route(
  {
    summary: "A project's failures, grouped by agent, step and error class",
    params: runParams.pick({ project: true }),
    query: problemsQuery,
    response: problemPage,
  },
  ({ viewer, params, query }) => listProblems(viewer, params.project, query),
);
