import { inbox, readInbox } from "@/lib/access/inbox";
import { route } from "@/lib/http/route";

export const GET = route({ summary: "Your mentions, replies and access requests", response: inbox }, ({ viewer }) =>
  readInbox(viewer),
);
