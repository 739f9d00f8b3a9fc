import { eraseRuns } from "@/lib/features/retention/erase-runs";
import { deletion } from "@/lib/features/retention/matches";
import { selection } from "@/lib/features/retention/selection";
import { adminRoute } from "@/lib/http/admin-route";

export const POST = adminRoute(
  { summary: "Erase the bodies of runs, and keep their counts", body: selection, response: deletion },
  ({ viewer, body }) => eraseRuns(viewer, body),
);
