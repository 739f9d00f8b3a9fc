import { readersOf, runReaders } from "@/lib/access/audit/readers";
import { adminRoute } from "@/lib/http/admin-route";
import { runParams } from "@/lib/http/run-params";

export const GET = adminRoute({ params: runParams, response: runReaders }, ({ viewer, params }) =>
  readersOf(viewer, params),
);
