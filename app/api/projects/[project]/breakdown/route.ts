import { withProgress } from "@/lib/http/with-progress";
import { route } from "@/lib/http/route";
import { runParams } from "@/lib/http/run-params";
import { getBreakdown } from "@/lib/features/overview/breakdown";
import { breakdownQuery, breakdownView } from "@/lib/features/overview/view";

export const GET = route(
  {
    summary: "A project's figures by agent, model, tool or label",
    params: runParams.pick({ project: true }),
    query: breakdownQuery.omit({ project: true }),
    response: breakdownView,
  },
  ({ request, viewer, params, query }) =>
    withProgress(request, breakdownView, (scan) => getBreakdown(viewer, { ...query, ...params }, scan)),
);
