import { route } from "@/lib/http/route";
import { levelQuery, runParams } from "@/lib/http/run-params";
import { getStepCosts, stepCosts } from "@/lib/runs/read/step-costs";

export const GET = route({ params: runParams, query: levelQuery, response: stepCosts }, ({ viewer, params, query }) =>
  getStepCosts(viewer, params, query.level),
);
