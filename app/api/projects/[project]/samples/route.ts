import * as z from "zod";
import { route } from "@/lib/http/route";
import { addedRuns, addSamples } from "@/lib/features/transfer/add-runs";

export const POST = route({ params: z.object({ project: z.string() }), response: addedRuns }, ({ viewer, params }) =>
  addSamples(viewer, params.project),
);
