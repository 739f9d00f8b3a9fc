import * as z from "zod";
import { revokeLink } from "@/lib/access/links/manage";
import { route } from "@/lib/http/route";

export const DELETE = route({ params: z.object({ id: z.string() }) }, ({ viewer, params }) =>
  revokeLink(viewer, params.id),
);
