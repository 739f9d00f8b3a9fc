import { setStarred } from "@/lib/features/notes/marks";
import { route } from "@/lib/http/route";
import { runParams } from "@/lib/http/run-params";

export const PUT = route({ summary: "Star a run", params: runParams }, ({ viewer, params }) =>
  setStarred(viewer, params, true),
);

export const DELETE = route({ summary: "Take your star off a run", params: runParams }, ({ viewer, params }) =>
  setStarred(viewer, params, false),
);
