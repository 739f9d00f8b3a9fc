import { download } from "@/lib/http/download";
import { route } from "@/lib/http/route";
import { quietScan } from "@/lib/http/with-progress";
import { downloadQuery, downloadRuns } from "@/lib/features/search/download";

const TYPES = { csv: "text/csv; charset=utf-8", jsonl: "application/x-ndjson" };

export const GET = route(
  { summary: "Download every run that matches", produces: Object.values(TYPES), query: downloadQuery },
  ({ viewer, query, request }) =>
    download({ viewer, name: `runs.${query.format}`, type: TYPES[query.format] }, () =>
      downloadRuns(viewer, query, () => quietScan(request)),
    ),
);
