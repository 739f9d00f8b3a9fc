import { listThreads } from "@/lib/features/threads/list";
import { threadPage, threadsQuery } from "@/lib/features/threads/view";
import { route } from "@/lib/http/route";
import { runParams } from "@/lib/http/run-params";
import { withProgress } from "@/lib/http/with-progress";

export const GET = route(
  {
    summary: "A project's threads",
    params: runParams.pick({ project: true }),
    query: threadsQuery,
    response: threadPage,
  },
  ({ request, viewer, params, query }) =>
    withProgress(request, threadPage, (scan) => listThreads(viewer, params.project, query, scan)),
);
