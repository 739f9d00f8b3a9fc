import * as z from "zod";
import { route } from "@/lib/http/route";
import { levelQuery, runParams } from "@/lib/http/run-params";
import { getStep, MAX_STEP_TEXT } from "@/lib/reader/outline";
import { stepDetail, textOffset } from "@/lib/reader/step-view";

// In the query, since a step's id can hold any character.
const stepQuery = levelQuery.extend({
  step: z.string().describe("A step's id, as the outline gives it."),
  offset: textOffset,
});

export const GET = route(
  {
    summary: "One step, with its input and output as text",
    openToLinks: true,
    params: runParams,
    query: stepQuery,
    response: stepDetail,
  },
  ({ viewer, params, query }) => getStep(viewer, params, { ...query, length: MAX_STEP_TEXT }),
);
