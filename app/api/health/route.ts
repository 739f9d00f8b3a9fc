import { database } from "@/lib/db/client";
import { publicRoute } from "@/lib/http/route";

export const dynamic = "force-dynamic";

/** `site` is the fingerprint of the public key, by which `runglass doctor` tells this site from another. */
export const GET = publicRoute({}, async () => {
  const { signingKeyId } = await (await database()).site.findFirstOrThrow();
  return { status: "ready", site: signingKeyId };
});
