import type { Metadata } from "next";
import type { ReactElement } from "react";
import { readDirectory } from "@/lib/access/directory";
import { signInSettings } from "@/lib/access/sign-in/settings";
import { pageAdmin } from "@/lib/http/page";
import { People } from "./people";

export const metadata: Metadata = { title: "People" };

export default async function PeoplePage(): Promise<ReactElement> {
  return <People {...await readDirectory(await pageAdmin("/admin/people"))} passwords={signInSettings().passwords} />;
}
