import { route } from "@/lib/http/route";
import { levelQuery, runParams } from "@/lib/http/run-params";
import { getRun } from "@/lib/reader/get-run";
import { runDetail } from "@/lib/reader/run-view";

export const GET = route(
  { summary: "Read a run", openToLinks: true, params: runParams, query: levelQuery, response: runDetail },
  ({ viewer, params, query }) => getRun(viewer, params, query.level),
);
