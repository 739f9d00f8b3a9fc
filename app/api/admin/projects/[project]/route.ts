import * as z from "zod";
import { limitsChange, setLimits } from "@/lib/access/project-limits";
import { adminRoute } from "@/lib/http/admin-route";

export const PATCH = adminRoute(
  { params: z.object({ project: z.string() }), body: limitsChange },
  ({ viewer, params, body }) => setLimits(viewer, params.project, body),
);
