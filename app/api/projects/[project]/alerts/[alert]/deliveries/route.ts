import { listDeliveries } from "@/lib/features/alerts/manage";
import { deliveriesQuery, deliveryPage } from "@/lib/features/alerts/view";
import { adminRoute } from "@/lib/http/admin-route";
import { alertParams } from "../params";

export const GET = adminRoute(
  { summary: "An alert's log", params: alertParams, query: deliveriesQuery, response: deliveryPage },
  ({ viewer, params, query }) => listDeliveries(viewer, params, query),
);
