import { route } from "@/lib/http/route";
import { compareQuery, compareRuns } from "@/lib/runs/read/compare";
import { comparison } from "@/lib/runs/read/step-view";

export const GET = route(
  { summary: "Compare two runs step by step", query: compareQuery, response: comparison },
  ({ viewer, query }) => compareRuns(viewer, query),
);
