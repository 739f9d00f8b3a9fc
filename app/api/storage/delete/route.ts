import { adminRoute } from "@/lib/http/admin-route";
import { deleteRuns, deletion } from "@/lib/runs/storage/delete-runs";
import { selection } from "@/lib/runs/storage/selection";

export const POST = adminRoute({ body: selection, response: deletion }, ({ viewer, body }) => deleteRuns(viewer, body));
