import { createAlert, listAlerts } from "@/lib/features/alerts/manage";
import { alertList, createdAlert, newAlert } from "@/lib/features/alerts/view";
import { adminRoute } from "@/lib/http/admin-route";
import { runParams } from "@/lib/http/run-params";

const params = runParams.pick({ project: true });

export const GET = adminRoute({ summary: "A project's alerts", params, response: alertList }, ({ viewer, params }) =>
  listAlerts(viewer, params.project),
);

export const POST = adminRoute(
  { summary: "Add an alert", params, body: newAlert, response: createdAlert, status: 201 },
  ({ viewer, params, body }) => createAlert(viewer, params.project, body),
);
