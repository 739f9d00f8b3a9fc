import * as z from "zod";
import { attachment } from "@/lib/http/attachment";
import { route } from "@/lib/http/route";
import { count, runParams } from "@/lib/http/run-params";
import { readOutput } from "@/lib/features/transfer/archive/export";

export const GET = route(
  { params: runParams.extend({ name: z.array(z.string()) }), query: z.object({ part: count.default(1) }) },
  async ({ viewer, params: { name, ...run }, query }) =>
    attachment(name.at(-1) ?? "output", await readOutput(viewer, run, query.part, name.join("/"))),
);
