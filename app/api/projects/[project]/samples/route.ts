import * as z from "zod";
import { route } from "@/lib/http/route";
import { addSamples } from "@/lib/features/transfer/add-runs";
import { addedRuns } from "@/lib/features/transfer/summary";

export const POST = route({ params: z.object({ project: z.string() }), response: addedRuns }, ({ viewer, params }) =>
  addSamples(viewer, params.project),
);
