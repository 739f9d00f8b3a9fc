import * as z from "zod";
import { keeping, keepingChange, readKeeping, setKeeping } from "@/lib/features/retention/keeping";
import { adminRoute } from "@/lib/http/admin-route";

const params = z.object({ project: z.string() });

export const GET = adminRoute(
  { summary: "Read what a project stores and masks, and when it erases bodies", params, response: keeping },
  ({ viewer, params }) => readKeeping(viewer, params.project),
);

export const PATCH = adminRoute(
  {
    summary: "Set what a project stores and masks, and when it erases bodies",
    params,
    body: keepingChange,
    response: keeping,
  },
  ({ viewer, params, body }) => setKeeping(viewer, params.project, body),
);
