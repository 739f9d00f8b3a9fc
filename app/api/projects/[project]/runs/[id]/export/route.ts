import { attachment } from "@/lib/http/attachment";
import { route } from "@/lib/http/route";
import { runParams } from "@/lib/http/run-params";
import { exportRun } from "@/lib/features/transfer/archive/export";
import { zipOf } from "@/lib/features/transfer/archive/zip";

export const GET = route(
  { summary: "Download a run's evidence", produces: ["application/zip"], params: runParams },
  async ({ viewer, params }) =>
    attachment(`${params.id}.zip`, zipOf((await exportRun(viewer, params)).files), "application/zip"),
);
