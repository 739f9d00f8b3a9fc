import * as z from "zod";
import { addTeam } from "@/lib/access/teams";
import { adminRoute } from "@/lib/http/admin-route";

export const POST = adminRoute({ body: z.object({ name: z.string() }) }, ({ viewer, body }) =>
  addTeam(viewer, body.name),
);
