import * as z from "zod";
import { route } from "@/lib/http/route";
import { changeView, deleteView, savedView, viewChange } from "@/lib/reader/saved-views";

const params = z.object({ id: z.string() });

export const PATCH = route(
  { summary: "Rename or share a saved view", params, body: viewChange, response: savedView },
  ({ viewer, params, body }) => changeView(viewer, params.id, body),
);

export const DELETE = route({ summary: "Delete a saved view", params }, ({ viewer, params }) =>
  deleteView(viewer, params.id),
);
