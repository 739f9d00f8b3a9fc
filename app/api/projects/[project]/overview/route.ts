import { route } from "@/lib/http/route";
import { runParams } from "@/lib/http/run-params";
import { getOverview } from "@/lib/features/overview/overview";
import { overviewQuery, overviewView } from "@/lib/features/overview/view";

export const GET = route(
  {
    summary: "A project's figures over time",
    params: runParams.pick({ project: true }),
    query: overviewQuery,
    response: overviewView,
  },
  ({ viewer, params, query }) => getOverview(viewer, params.project, query),
);
