import { route } from "@/lib/http/route";
import { runFilter } from "@/lib/reader/filter/query";
import { listViews, newView, savedView, saveView, viewList } from "@/lib/reader/saved-views";

export const GET = route(
  { summary: "Saved views of the list", query: runFilter.pick({ project: true, level: true }), response: viewList },
  async ({ viewer, query }) => ({ views: await listViews(viewer, query) }),
);

export const POST = route(
  { summary: "Save a view of the list", body: newView, response: savedView, status: 201 },
  ({ viewer, body }) => saveView(viewer, body),
);
