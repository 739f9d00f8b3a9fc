import { route } from "@/lib/http/route";
import { deleteRuns, deletion } from "@/lib/runs/storage/delete-runs";
import { selection } from "@/lib/runs/storage/selection";

export const POST = route({ body: selection, response: deletion }, ({ viewer, body }) => deleteRuns(viewer, body));
