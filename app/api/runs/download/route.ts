import { download } from "@/lib/http/download";
import { route } from "@/lib/http/route";
import { quietScan } from "@/lib/http/with-progress";
import { downloadQuery, downloadRuns } from "@/lib/features/search/download";
import { CSV_TYPE } from "@/lib/site/csv";

const TYPES = { csv: CSV_TYPE, jsonl: "application/x-ndjson" };

export const GET = route(
  { summary: "Download every run that matches", produces: Object.values(TYPES), query: downloadQuery },
  ({ viewer, query, request }) =>
    download({ viewer, name: `runs.${query.format}`, type: TYPES[query.format] }, () =>
      downloadRuns(viewer, query, () => quietScan(request)),
    ),
);
