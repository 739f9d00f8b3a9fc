import { database } from "@/lib/db/client";
import { publicRoute } from "@/lib/http/route";

export const dynamic = "force-dynamic";

export const GET = publicRoute({}, async () => {
  await (await database()).site.count();
  return { status: "ready" };
});
