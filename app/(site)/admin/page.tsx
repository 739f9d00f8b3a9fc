import { redirect } from "next/navigation";
import { pageAdmin } from "@/lib/http/page";

export default async function AdminPage(): Promise<never> {
  await pageAdmin("/admin");
  redirect("/admin/people");
}
