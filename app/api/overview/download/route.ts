import { download } from "@/lib/http/download";
import { route } from "@/lib/http/route";
import { quietScan } from "@/lib/http/with-progress";
import { downloadTable, tableQuery } from "@/lib/features/overview/download";
import { CSV_TYPE } from "@/lib/site/csv";

export const GET = route(
  { summary: "Download one of the overview's tables", produces: [CSV_TYPE], query: tableQuery },
  ({ viewer, query, request }) =>
    download({ viewer, name: `by-${query.by.replace(/[^\w.-]/g, "_")}.csv`, type: CSV_TYPE }, () =>
      downloadTable(viewer, query, quietScan(request)),
    ),
);
