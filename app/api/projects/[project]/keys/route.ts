import { z } from "zod";
import { createIngestKey } from "@/lib/access/tokens";
import { route } from "@/lib/http/route";

export const POST = route(
  {
    params: z.object({ project: z.string() }),
    body: z.object({ name: z.string().min(1).max(100) }),
    response: z.object({ secret: z.string() }),
    status: 201,
  },
  async ({ viewer, params, body }) => ({ secret: await createIngestKey(viewer, params.project, body.name) }),
);
