import { getScoreFigures } from "@/lib/features/overview/scores";
import { overviewQuery, scoreFigures } from "@/lib/features/overview/view";
import { route } from "@/lib/http/route";
import { withProgress } from "@/lib/http/with-progress";

export const GET = route(
  {
    summary: "The scores of the runs that match, over time",
    query: overviewQuery.omit({ by: true, name: true }),
    response: scoreFigures,
  },
  ({ request, viewer, query }) => withProgress(request, scoreFigures, (scan) => getScoreFigures(viewer, query, scan)),
);
