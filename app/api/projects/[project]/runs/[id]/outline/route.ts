import { route } from "@/lib/http/route";
import { count, flag, levelQuery, runParams } from "@/lib/http/run-params";
import { getOutline } from "@/lib/reader/outline";
import { runOutline } from "@/lib/reader/step-view";

const outlineQuery = levelQuery.extend({
  offset: count.default(0),
  limit: count.default(1000).refine((limit) => limit > 0, "must be 1 or more"),
  plumbing: flag.describe("Include the framework's own steps."),
});

export const GET = route(
  {
    summary: "A run's steps in order",
    openToLinks: true,
    params: runParams,
    query: outlineQuery,
    response: runOutline,
  },
  ({ viewer, params, query }) => getOutline(viewer, params, query),
);
