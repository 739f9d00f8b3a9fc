import type { Metadata } from "next";
import type { ReactElement } from "react";
import { readDirectory } from "@/lib/access/directory";
import { pageAdmin } from "@/lib/http/page";
import { Grid } from "./grid";

export const metadata: Metadata = { title: "Access" };

export default async function AccessPage(): Promise<ReactElement> {
  return <Grid {...await readDirectory(await pageAdmin("/admin/access"))} />;
}
