import { setKept } from "@/lib/features/notes/marks";
import { route } from "@/lib/http/route";
import { runParams } from "@/lib/http/run-params";

export const PUT = route(
  { summary: "Keep a run past retention, as an admin", params: runParams },
  ({ viewer, params }) => setKept(viewer, params, true),
);

export const DELETE = route(
  { summary: "Leave a run to retention again, as an admin", params: runParams },
  ({ viewer, params }) => setKept(viewer, params, false),
);
