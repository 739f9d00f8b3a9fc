import * as z from "zod";
import { setMembership } from "@/lib/access/teams";
import { adminRoute } from "@/lib/http/admin-route";

const params = z.object({ team: z.string(), email: z.string() });

export const PUT = adminRoute({ params }, ({ viewer, params }) =>
  setMembership(viewer, params.team, params.email, true),
);

export const DELETE = adminRoute({ params }, ({ viewer, params }) =>
  setMembership(viewer, params.team, params.email, false),
);
