import * as z from "zod";
import { createdToken, createIngestKey, newToken } from "@/lib/access/tokens";
import { adminRoute } from "@/lib/http/admin-route";

export const POST = adminRoute(
  { params: z.object({ project: z.string() }), body: newToken, response: createdToken, status: 201 },
  async ({ viewer, params, body }) => ({
    secret: await createIngestKey(viewer, params.project, body.name, body.expires_at),
  }),
);
