import { adminRoute } from "@/lib/http/admin-route";
import { deleteRuns } from "@/lib/features/retention/delete-runs";
import { deletion } from "@/lib/features/retention/matches";
import { selection } from "@/lib/features/retention/selection";

export const POST = adminRoute({ body: selection, response: deletion }, ({ viewer, body }) => deleteRuns(viewer, body));
