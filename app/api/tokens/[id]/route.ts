import * as z from "zod";
import { revokeToken } from "@/lib/access/token-list";
import { route } from "@/lib/http/route";

export const DELETE = route({ params: z.object({ id: z.string() }) }, ({ viewer, params }) =>
  revokeToken(viewer, params.id),
);
