import { route } from "@/lib/http/route";
import { compareQuery, compareRuns } from "@/lib/features/compare/compare";
import { comparison } from "@/lib/reader/step-view";

export const GET = route(
  { summary: "Compare two runs step by step", query: compareQuery, response: comparison },
  ({ viewer, query }) => compareRuns(viewer, query),
);
