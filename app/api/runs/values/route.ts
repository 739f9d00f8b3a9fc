import { route } from "@/lib/http/route";
import { fieldValues, listValues, valuesQuery } from "@/lib/runs/search/values";

export const GET = route({ query: valuesQuery, response: fieldValues }, ({ viewer, query }) =>
  listValues(viewer, query),
);
