// A made-up bicycle shop: its help pages and the tools that its support agent has.
import { setTimeout as sleep } from "node:timers/promises";
import { Document } from "@langchain/core/documents";
import { BaseRetriever } from "@langchain/core/retrievers";
import { tool } from "@langchain/core/tools";
import { z } from "zod";

const HELP_PAGES = {
  Delivery: "Parcels arrive within four working days. When a parcel is late, we refund the delivery charge on request.",
  Returns: "Return any unused item within 30 days of delivery. An exchange for another size is free.",
  Warranty: "Lights and other electronics have a warranty of two years. We replace a faulty item and pay the postage.",
};

const ORDERS: Record<string, object> = {
  "A-1042": { item: "Touring panniers", status: "shipped", parcel: "P-88213", days_since_order: 6 },
  "A-2210": { item: "Commuter helmet, size M", status: "delivered", days_since_delivery: 12 },
  "A-3177": { item: "Front light 800", status: "delivered", days_since_delivery: 240 },
};

const STOCK: Record<string, number> = { "Commuter helmet, size L": 14 };

export class HelpPages extends BaseRetriever {
  lc_namespace = ["example"];

  override async _getRelevantDocuments(query: string): Promise<Document[]> {
    await sleep(450);
    const words = query.toLowerCase().match(/\p{L}{4,}/gu) ?? [];
    return Object.entries(HELP_PAGES)
      .map(([title, pageContent]) => {
        const score = words.filter((word) => pageContent.toLowerCase().includes(word)).length / (words.length || 1);
        return new Document({ pageContent, metadata: { title, score } });
      })
      .sort((left, right) => right.metadata.score - left.metadata.score)
      .slice(0, 2);
  }
}

export const findOrder = tool(({ order }) => sleep(700, ORDERS[order] ?? { status: "no such order" }), {
  name: "find_order",
  description: "An order's item and state.",
  schema: z.object({ order: z.string() }),
});

export const trackParcel = tool(({ parcel }) => sleep(600, { parcel, last_scan: "local depot", due: "tomorrow" }), {
  name: "track_parcel",
  description: "Where a parcel is.",
  schema: z.object({ parcel: z.string() }),
});

export const checkStock = tool(
  async ({ item }) => {
    await sleep(500);
    if (!(item in STOCK)) throw new Error(`The warehouse has no record of "${item}".`);
    return { item, in_stock: STOCK[item] };
  },
  { name: "check_stock", description: "How many of an item are in stock.", schema: z.object({ item: z.string() }) },
);
