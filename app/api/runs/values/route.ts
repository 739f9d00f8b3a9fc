import { route } from "@/lib/http/route";
import { fieldValues, listValues, valuesQuery } from "@/lib/features/search/values";

export const GET = route(
  { summary: "Values to filter by", query: valuesQuery, response: fieldValues },
  ({ viewer, query }) => listValues(viewer, query),
);
