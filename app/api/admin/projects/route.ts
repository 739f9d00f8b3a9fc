import * as z from "zod";
import { addProject } from "@/lib/access/projects";
import { adminRoute } from "@/lib/http/admin-route";

export const POST = adminRoute({ body: z.object({ name: z.string().trim() }) }, ({ viewer, body }) =>
  addProject(viewer, body.name),
);
