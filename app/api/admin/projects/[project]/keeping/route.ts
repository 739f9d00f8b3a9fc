import * as z from "zod";
import { keeping, keepingChange, setKeeping } from "@/lib/features/retention/keeping";
import { adminRoute } from "@/lib/http/admin-route";

export const PATCH = adminRoute(
  {
    summary: "Set what a project stores and masks, and when it erases bodies",
    params: z.object({ project: z.string() }),
    body: keepingChange,
    response: keeping,
  },
  ({ viewer, params, body }) => setKeeping(viewer, params.project, body),
);
