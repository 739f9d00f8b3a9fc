import * as z from "zod";
import { largeJson } from "@/lib/http/download";
import { route } from "@/lib/http/route";
import { count, flag, levelQuery, runParams } from "@/lib/http/run-params";
import { getEvent } from "@/lib/reader/get-event";

export const GET = route(
  {
    summary: "One event, with its payload at bodies",
    produces: ["application/json"],
    openToLinks: true,
    params: runParams.extend({ seq: count }),
    query: levelQuery.extend({
      part: count.default(1),
      unverified: flag,
      history: z.literal("omit").optional().describe("Leaves out the messages before a request's last reply."),
    }),
  },
  ({ request, viewer, params, query }) =>
    largeJson(request, { viewer, run: params }, () => getEvent(viewer, params, { seq: params.seq, ...query })),
);
