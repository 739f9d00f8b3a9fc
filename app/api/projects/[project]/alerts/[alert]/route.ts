import { removeAlert } from "@/lib/features/alerts/manage";
import { adminRoute } from "@/lib/http/admin-route";
import { alertParams } from "./params";

export const DELETE = adminRoute({ summary: "Remove an alert", params: alertParams }, ({ viewer, params }) =>
  removeAlert(viewer, params),
);
