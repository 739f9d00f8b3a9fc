import { auditAsCsv, auditFilter } from "@/lib/access/audit/read";
import { adminRoute } from "@/lib/http/admin-route";
import { download } from "@/lib/http/download";

const type = "text/csv; charset=utf-8";

export const GET = adminRoute({ produces: [type], query: auditFilter }, ({ viewer, query }) =>
  download({ viewer, name: "runglass-audit.csv", type }, async () => auditAsCsv(viewer, query)),
);
