import * as z from "zod";
import { createdToken, createIngestKey, newToken } from "@/lib/access/tokens";
import { idOfKey } from "@/lib/features/connect/first-run";
import { adminRoute } from "@/lib/http/admin-route";

export const POST = adminRoute(
  {
    params: z.object({ project: z.string() }),
    body: newToken,
    response: createdToken.extend({ id: z.string() }),
    status: 201,
  },
  async ({ viewer, params, body }) => {
    const secret = await createIngestKey(viewer, params.project, body.name, body.expires_at);
    return { id: await idOfKey(secret), secret };
  },
);
