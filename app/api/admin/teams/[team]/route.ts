import * as z from "zod";
import { removeTeam } from "@/lib/access/teams";
import { adminRoute } from "@/lib/http/admin-route";

export const DELETE = adminRoute({ params: z.object({ team: z.string() }) }, ({ viewer, params }) =>
  removeTeam(viewer, params.team),
);
