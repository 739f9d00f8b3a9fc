import { database, type Rows } from "@/lib/db/client";
import { siteSecrets } from "@/lib/db/site-secrets";
import { query, sql } from "@/lib/db/sql";
import { publicRoute } from "@/lib/http/route";

export const dynamic = "force-dynamic";

/** `site` is the fingerprint of the public key, by which `runglass doctor` tells this site from another. */
export const GET = publicRoute({}, async () => {
  const [site] = await query<Pick<Rows.Site, "signingKeyId">>(await database(), sql`SELECT "signingKeyId" FROM "Site"`);
  if (site === undefined) throw new Error("The database has no site.");
  // After a rotation, an instance without the new secrets can store nothing, and a load balancer should pass it by.
  await siteSecrets();
  return { status: "ready", site: site.signingKeyId };
});
