import { listRequests } from "@/lib/access/requests/read";
import { requestList } from "@/lib/access/requests/view";
import { route } from "@/lib/http/route";

export const GET = route(
  { summary: "Your access requests, and those that you may decide", response: requestList },
  async ({ viewer }) => ({ requests: await listRequests(viewer) }),
);
