import * as z from "zod";
import { markRead } from "@/lib/access/inbox";
import { route } from "@/lib/http/route";

export const POST = route(
  {
    summary: "Mark items of your inbox as read, or all of them",
    body: z.strictObject({ ids: z.array(z.uuid()).max(100).optional() }),
  },
  ({ viewer, body }) => markRead(viewer, body.ids),
);
