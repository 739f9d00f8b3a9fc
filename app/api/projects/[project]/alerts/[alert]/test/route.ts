import { testAlert } from "@/lib/features/alerts/manage";
import { deliveryView } from "@/lib/features/alerts/view";
import { adminRoute } from "@/lib/http/admin-route";
import { alertParams } from "../params";

export const POST = adminRoute(
  { summary: "Send a test message", params: alertParams, response: deliveryView, status: 201 },
  ({ viewer, params }) => testAlert(viewer, params),
);
