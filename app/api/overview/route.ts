import { withProgress } from "@/lib/http/with-progress";
import { route } from "@/lib/http/route";
import { getOverview } from "@/lib/features/overview/overview";
import { overviewQuery, overviewView } from "@/lib/features/overview/view";

export const GET = route(
  {
    summary: "The figures of all your projects over time",
    query: overviewQuery,
    response: overviewView,
  },
  ({ request, viewer, query }) => withProgress(request, overviewView, (scan) => getOverview(viewer, query, scan)),
);
