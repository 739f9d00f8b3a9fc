import { listThreads } from "@/lib/features/threads/list";
import { threadPage, threadsQuery } from "@/lib/features/threads/view";
import { route } from "@/lib/http/route";
import { runParams } from "@/lib/http/run-params";

export const GET = route(
  {
    summary: "A project's threads",
    params: runParams.pick({ project: true }),
    query: threadsQuery,
    response: threadPage,
  },
  ({ viewer, params, query }) => listThreads(viewer, params.project, query),
);
