import * as z from "zod";
import { endRequest } from "@/lib/access/requests/decide";
import { getRequest } from "@/lib/access/requests/read";
import { accessRequest } from "@/lib/access/requests/view";
import { route } from "@/lib/http/route";

const params = z.object({ id: z.string() });

export const GET = route({ summary: "Read an access request", params, response: accessRequest }, ({ viewer, params }) =>
  getRequest(viewer, params.id),
);

export const DELETE = route({ summary: "Withdraw an access request, or end it early", params }, ({ viewer, params }) =>
  endRequest(viewer, params.id),
);
