import * as z from "zod";
import { download } from "@/lib/http/download";
import { route } from "@/lib/http/route";
import { count, runParams } from "@/lib/http/run-params";
import { readOutput } from "@/lib/features/transfer/archive/export";

export const GET = route(
  {
    openToLinks: true,
    params: runParams.extend({ name: z.array(z.string()) }),
    query: z.object({ part: count.default(1) }),
  },
  ({ viewer, params: { name, ...run }, query }) =>
    download({ viewer, run, name: name.at(-1) ?? "output" }, () => readOutput(viewer, run, query.part, name.join("/"))),
);
