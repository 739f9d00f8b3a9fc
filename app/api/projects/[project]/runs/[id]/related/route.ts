import { route } from "@/lib/http/route";
import { levelQuery, runParams } from "@/lib/http/run-params";
import { getRelated, relatedRuns } from "@/lib/reader/related";

export const GET = route({ params: runParams, query: levelQuery, response: relatedRuns }, ({ viewer, params, query }) =>
  getRelated(viewer, params, query.level),
);
