import type { Metadata } from "next";
import type { ReactElement } from "react";
import { orNotFound, pageViewer } from "@/lib/http/page";
import { listPrices } from "@/lib/features/prices/own-prices";
import { Prices } from "./prices";

export const metadata: Metadata = { title: "Prices" };

export default async function PricesPage(): Promise<ReactElement> {
  return <Prices {...await orNotFound(listPrices(await pageViewer("/admin/prices")))} />;
}
