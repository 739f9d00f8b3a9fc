import { withProgress } from "@/lib/http/with-progress";
import { route } from "@/lib/http/route";
import { runParams } from "@/lib/http/run-params";
import { getOverview } from "@/lib/features/overview/overview";
import { overviewQuery, overviewView } from "@/lib/features/overview/view";

export const GET = route(
  {
    summary: "A project's figures over time",
    params: runParams.pick({ project: true }),
    query: overviewQuery.omit({ project: true }),
    response: overviewView,
  },
  ({ request, viewer, params, query }) =>
    withProgress(request, overviewView, (scan) => getOverview(viewer, { ...query, ...params }, scan)),
);
