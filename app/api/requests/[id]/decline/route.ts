import * as z from "zod";
import { declineRequest } from "@/lib/access/requests/decide";
import { accessRequest } from "@/lib/access/requests/view";
import { route } from "@/lib/http/route";

export const POST = route(
  { summary: "Decline an access request", params: z.object({ id: z.string() }), response: accessRequest },
  ({ viewer, params }) => declineRequest(viewer, params.id),
);
