import { route } from "@/lib/http/route";
import { listRuns } from "@/lib/runs/read/list";
import { runPage } from "@/lib/runs/run-view";
import { runQuery } from "@/lib/runs/search/query";

export const GET = route({ summary: "Search and list runs", query: runQuery, response: runPage }, ({ viewer, query }) =>
  listRuns(viewer, query),
);
