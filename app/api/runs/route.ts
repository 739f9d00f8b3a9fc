import { route } from "@/lib/http/route";
import { withProgress } from "@/lib/http/with-progress";
import { listRuns } from "@/lib/features/search/list";
import { runPage } from "@/lib/reader/run-view";
import { runQuery } from "@/lib/features/search/query";

export const GET = route(
  { summary: "Search and list runs", query: runQuery, response: runPage },
  ({ viewer, query, request }) => withProgress(request, runPage, (scan) => listRuns(viewer, query, { scan })),
);
