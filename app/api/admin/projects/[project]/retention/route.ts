import * as z from "zod";
import { setProject } from "@/lib/access/projects";
import { adminRoute } from "@/lib/http/admin-route";
import { ageInDays } from "@/lib/features/retention/selection";

export const PUT = adminRoute(
  {
    params: z.object({ project: z.string() }),
    body: z.object({ days: ageInDays.nullable().describe("Null keeps runs for ever.") }),
  },
  ({ viewer, params, body }) => setProject(viewer, params.project, { retainDays: body.days }),
);
