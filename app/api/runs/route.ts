import { route } from "@/lib/http/route";
import { listRuns, runQuery } from "@/lib/runs/read/list";
import { runPage } from "@/lib/runs/run-view";

export const GET = route({ query: runQuery, response: runPage }, ({ viewer, query }) => listRuns(viewer, query));
