import { withProgress } from "@/lib/http/with-progress";
import { route } from "@/lib/http/route";
import { getGraph } from "@/lib/features/overview/graph";
import { graphView } from "@/lib/features/overview/view";
import { runFilter } from "@/lib/reader/filter/query";

export const GET = route(
  {
    summary: "The agent's graph, summed over the runs that match",
    query: runFilter,
    response: graphView,
  },
  ({ request, viewer, query }) => withProgress(request, graphView, (scan) => getGraph(viewer, query, scan)),
);
