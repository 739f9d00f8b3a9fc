import { auditAsCsv, auditFilter } from "@/lib/access/audit/read";
import { adminRoute } from "@/lib/http/admin-route";
import { download } from "@/lib/http/download";
import { CSV_TYPE } from "@/lib/site/csv";

export const GET = adminRoute({ produces: [CSV_TYPE], query: auditFilter }, ({ viewer, query }) =>
  download({ viewer, name: "runglass-audit.csv", type: CSV_TYPE }, async () => auditAsCsv(viewer, query)),
);
