import { attachment } from "@/lib/http/attachment";
import { route } from "@/lib/http/route";
import { downloadQuery, downloadRuns } from "@/lib/features/search/download";

const TYPES = { csv: "text/csv; charset=utf-8", jsonl: "application/x-ndjson" };

export const GET = route(
  { summary: "Download every run that matches", produces: Object.values(TYPES), query: downloadQuery },
  async ({ viewer, query }) =>
    attachment(`runs.${query.format}`, await downloadRuns(viewer, query), TYPES[query.format]),
);
