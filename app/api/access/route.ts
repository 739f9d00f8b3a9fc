import * as z from "zod";
import { ACCESS_ENDS } from "@/lib/access/snapshot";
import { currentAccessOf } from "@/lib/http/current-access";
import { readableByEmbedders } from "@/lib/http/cross-origin";
import { publicRoute } from "@/lib/http/route";
import { LEVELS } from "@/lib/levels/level";

const project = z.object({
  name: z.string(),
  level: z.enum(LEVELS),
  deletions: z
    .number()
    .describe("Rises whenever runs of the project are deleted or erased. For a link, 1 once its run is erased."),
  opened: z
    .array(z.string())
    .optional()
    .describe("Opened labels and approved requests, which show more than the level."),
});

const currentAccess = z.union([
  z.object({ email: z.string().nullable(), admin: z.boolean(), projects: z.array(project) }),
  z.object({ ended: z.enum(ACCESS_ENDS) }),
]);

const read = publicRoute(
  {
    summary: "What a sign-in cookie or a share link gives now, for open pages",
    query: z.object({ share: z.string().optional() }),
    response: currentAccess,
  },
  ({ request, query }) => currentAccessOf(request, query.share),
);

export const GET = readableByEmbedders(read);
