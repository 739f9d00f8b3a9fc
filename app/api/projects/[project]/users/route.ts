import { listUsers } from "@/lib/features/threads/list";
import { userPage, usersQuery } from "@/lib/features/threads/view";
import { route } from "@/lib/http/route";
import { runParams } from "@/lib/http/run-params";
import { withProgress } from "@/lib/http/with-progress";

export const GET = route(
  {
    summary: "A project's end users",
    params: runParams.pick({ project: true }),
    query: usersQuery,
    response: userPage,
  },
  ({ request, viewer, params, query }) =>
    withProgress(request, userPage, (scan) => listUsers(viewer, params.project, query, scan)),
);
