import { listUsers } from "@/lib/features/threads/list";
import { userPage, usersQuery } from "@/lib/features/threads/view";
import { route } from "@/lib/http/route";
import { runParams } from "@/lib/http/run-params";

export const GET = route(
  {
    summary: "A project's end users",
    params: runParams.pick({ project: true }),
    query: usersQuery,
    response: userPage,
  },
  ({ viewer, params, query }) => listUsers(viewer, params.project, query),
);
