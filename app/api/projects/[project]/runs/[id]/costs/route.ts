import { route } from "@/lib/http/route";
import { count, levelQuery, runParams } from "@/lib/http/run-params";
import { getStepCosts, stepCosts } from "@/lib/reader/step-costs";

export const GET = route(
  {
    openToLinks: true,
    params: runParams,
    query: levelQuery.extend({ from: count.default(0).describe("The first position to give.") }),
    response: stepCosts,
  },
  ({ viewer, params, query }) => getStepCosts(viewer, params, query),
);
