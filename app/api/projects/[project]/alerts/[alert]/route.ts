import { changeAlert } from "@/lib/features/alerts/change";
import { removeAlert } from "@/lib/features/alerts/manage";
import { alertChange } from "@/lib/features/alerts/view";
import { adminRoute } from "@/lib/http/admin-route";
import { alertParams } from "./params";

export const PATCH = adminRoute(
  { summary: "Change, pause or resume an alert", params: alertParams, body: alertChange },
  ({ viewer, params, body }) => changeAlert(viewer, params, body),
);

export const DELETE = adminRoute({ summary: "Remove an alert", params: alertParams }, ({ viewer, params }) =>
  removeAlert(viewer, params),
);
