import type { Metadata } from "next";
import type { ReactElement } from "react";
import { readDirectory } from "@/lib/access/directory";
import { pageAdmin } from "@/lib/http/page";
import { Teams } from "./teams";

export const metadata: Metadata = { title: "Teams" };

export default async function TeamsPage(): Promise<ReactElement> {
  return <Teams {...await readDirectory(await pageAdmin("/admin/teams"))} />;
}
