import { accessRequest, newRequest, requestList } from "@/lib/access/requests/view";
import { askForRun, requestsForRun } from "@/lib/features/requests/ask";
import { route } from "@/lib/http/route";
import { runParams } from "@/lib/http/run-params";

export const GET = route(
  { summary: "Your requests for a higher level on a run", params: runParams, response: requestList },
  async ({ viewer, params }) => ({ requests: await requestsForRun(viewer, params) }),
);

export const POST = route(
  {
    summary: "Ask for a higher level on one run",
    params: runParams,
    body: newRequest,
    response: accessRequest,
    status: 201,
  },
  ({ viewer, params, body }) => askForRun(viewer, params, body),
);
