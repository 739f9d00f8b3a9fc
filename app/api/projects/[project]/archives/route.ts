import * as z from "zod";
import { readBody } from "@/lib/http/body";
import { route } from "@/lib/http/route";
import { addUpload } from "@/lib/features/transfer/add-runs";
import { addedRuns } from "@/lib/features/transfer/summary";

export const POST = route(
  {
    params: z.object({ project: z.string() }),
    query: z.object({
      name: z.string().max(300).describe("The file's name. An archive's ends in .zip, .tar or .tar.gz."),
    }),
    response: addedRuns,
  },
  ({ viewer, params, query, request }) => addUpload(viewer, params.project, query.name, () => readBody(request)),
);
