import * as z from "zod";
import { download } from "@/lib/http/download";
import { route } from "@/lib/http/route";
import { count, flag, levelQuery, requireWholeView, runParams } from "@/lib/http/run-params";
import { readOutput } from "@/lib/features/transfer/outputs";

export const GET = route(
  {
    openToLinks: true,
    params: runParams.extend({ name: z.array(z.string()) }),
    query: levelQuery.extend({
      part: count.default(1),
      unverified: flag.describe("Take a file that does not match the record."),
    }),
  },
  ({ viewer, params: { name, ...run }, query }) => {
    requireWholeView(query);
    return download({ viewer, run, name: name.at(-1) ?? "output" }, () =>
      readOutput(viewer, run, { ...query, name: name.join("/") }),
    );
  },
);
