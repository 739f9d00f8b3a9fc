import * as z from "zod";
import { approveRequest } from "@/lib/access/requests/decide";
import { accessRequest, approval } from "@/lib/access/requests/view";
import { route } from "@/lib/http/route";

export const POST = route(
  {
    summary: "Approve an access request",
    params: z.object({ id: z.string() }),
    body: approval,
    response: accessRequest,
  },
  ({ viewer, params, body }) => approveRequest(viewer, params.id, body.minutes),
);
