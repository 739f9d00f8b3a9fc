import { auditPage, auditQuery, readAudit } from "@/lib/access/audit/read";
import { adminRoute } from "@/lib/http/admin-route";

export const GET = adminRoute({ query: auditQuery, response: auditPage }, ({ viewer, query }) =>
  readAudit(viewer, query),
);
