import { download } from "@/lib/http/download";
import { route } from "@/lib/http/route";
import { levelQuery, requireWholeView, runParams } from "@/lib/http/run-params";
import { exportRun } from "@/lib/features/transfer/archive/export";
import { zipOf } from "@/lib/features/transfer/archive/zip";

export const GET = route(
  {
    summary: "Download a run's evidence",
    produces: ["application/zip"],
    openToLinks: true,
    params: runParams,
    query: levelQuery,
  },
  ({ viewer, params, query }) => {
    requireWholeView(query);
    return download({ viewer, run: params, name: `${params.id}.zip`, type: "application/zip" }, async () =>
      zipOf((await exportRun(viewer, params)).files),
    );
  },
);
