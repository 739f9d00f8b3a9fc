import { Readable } from "node:stream";
import { auditAsCsv, auditFilter } from "@/lib/access/audit/read";
import { adminRoute } from "@/lib/http/admin-route";
import { NO_STORE } from "@/lib/http/problem";

const HEADERS = {
  ...NO_STORE,
  "Content-Type": "text/csv; charset=utf-8",
  "Content-Disposition": 'attachment; filename="runglass-audit.csv"',
};

export const GET = adminRoute({ query: auditFilter }, async ({ viewer, query }) => {
  const rows = Readable.from(auditAsCsv(viewer, query), { objectMode: false });
  return new Response(Readable.toWeb(rows) as ReadableStream, { headers: HEADERS });
});
