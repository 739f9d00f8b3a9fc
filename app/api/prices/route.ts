import * as z from "zod";
import { route } from "@/lib/http/route";
import { listPrices, modelName, ownPrice, priceList, removePrice, setPrice } from "@/lib/features/prices/own-prices";

export const GET = route({ response: priceList }, ({ viewer }) => listPrices(viewer));

export const PUT = route({ body: ownPrice }, ({ viewer, body }) => setPrice(viewer, body));

// In the query, since a model's name may hold slashes.
export const DELETE = route({ query: z.object({ model: modelName }) }, ({ viewer, query }) =>
  removePrice(viewer, query.model),
);
