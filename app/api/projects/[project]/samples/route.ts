import * as z from "zod";
import { route } from "@/lib/http/route";
import { addedRuns, addSamples } from "@/lib/runs/folders/add-runs";

export const POST = route({ params: z.object({ project: z.string() }), response: addedRuns }, ({ viewer, params }) =>
  addSamples(viewer, params.project),
);
