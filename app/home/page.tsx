import { redirect } from "next/navigation";
import { homeOf } from "@/app/_ui/shell/home";
import { levelsOf } from "@/lib/access/levels";
import { pageViewer } from "@/lib/http/page";

export default async function HomePage(): Promise<never> {
  const levels = await levelsOf(await pageViewer("/"));
  redirect(homeOf(Array.from(levels, ([name, level]) => ({ name, level }))));
}
