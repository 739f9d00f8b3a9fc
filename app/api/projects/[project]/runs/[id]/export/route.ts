import { attachment } from "@/lib/http/attachment";
import { route } from "@/lib/http/route";
import { runParams } from "@/lib/http/run-params";
import { exportRun } from "@/lib/runs/folders/export";
import { zipOf } from "@/lib/runs/folders/zip";

export const GET = route(
  { summary: "Download a run's evidence", produces: ["application/zip"], params: runParams },
  async ({ viewer, params }) =>
    attachment(`${params.id}.zip`, zipOf((await exportRun(viewer, params)).files), "application/zip"),
);
