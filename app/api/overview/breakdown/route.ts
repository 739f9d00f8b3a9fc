import { withProgress } from "@/lib/http/with-progress";
import { route } from "@/lib/http/route";
import { getBreakdown } from "@/lib/features/overview/breakdown";
import { breakdownQuery, breakdownView } from "@/lib/features/overview/view";

export const GET = route(
  {
    summary: "The figures of all your projects by agent, model, tool, label or project",
    query: breakdownQuery,
    response: breakdownView,
  },
  ({ request, viewer, query }) => withProgress(request, breakdownView, (scan) => getBreakdown(viewer, query, scan)),
);
