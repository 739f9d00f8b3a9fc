import * as z from "zod";
import { maskTrial, tryMasks } from "@/lib/features/retention/keeping";
import { adminRoute } from "@/lib/http/admin-route";

export const POST = adminRoute(
  {
    summary: "Try masks on sample text, which is not stored",
    body: maskTrial,
    response: z.object({ text: z.string() }),
  },
  async ({ body }) => tryMasks(body),
);
