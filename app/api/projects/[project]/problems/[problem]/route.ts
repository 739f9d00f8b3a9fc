import * as z from "zod";
import { decideProblem, getProblem } from "@/lib/features/problems/problem";
import { problemDecision, problemDetail, problemQuery } from "@/lib/features/problems/view";
import { route } from "@/lib/http/route";
import { runParams } from "@/lib/http/run-params";
import { problemView } from "@/lib/reader/problem-view";

const params = runParams.pick({ project: true }).extend({ problem: z.string() });

export const GET = route(
  {
    summary: "A problem, with its variants, releases and end users",
    params,
    query: problemQuery,
    response: problemDetail,
  },
  ({ viewer, params, query }) => getProblem(viewer, params, query),
);

export const PATCH = route(
  { summary: "Resolve, ignore or reopen a problem", params, body: problemDecision, response: problemView },
  ({ viewer, params, body }) => decideProblem(viewer, params, body.state),
);
