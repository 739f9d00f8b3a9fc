import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { gunzipSync } from "node:zlib";
import { sha256 } from "@/lib/evidence/hash";
import { canonicalJson } from "@/lib/json/canonical";
import type { Json } from "@/lib/json/value";
import { runPath, type Client } from "./client";
import { ROOT } from "./command";
import { listed, searchResults } from "./filled-site";
import { POSTGRES_URL } from "./postgres";
import type { Site } from "./site";
import type { teamWorkOf } from "./team-work";

/** A folder for each stored format. In each, a database of each dialect with a `StoredSite` beside it. */
export const STORED_FORMATS = path.join(ROOT, "fixtures/stored");

export const DATABASE_FILES = { sqlite: "sqlite.db.gz", postgresql: "postgresql.sql.gz" };

export interface StoredSite {
  /** Made for the fixture, and in use nowhere. */
  secrets: { RUNGLASS_SECRET: string; RUNGLASS_SIGNING_KEY: string; token: string; ingestKey: string; link: string };
  /** The member has usage through a team, and signs in with `PASSWORD`. */
  people: { member: string };
  content: Awaited<ReturnType<typeof lastingContentOf>>;
  teamWork?: Awaited<ReturnType<typeof teamWorkOf>>;
}

export const DIALECT = POSTGRES_URL === undefined ? "sqlite" : "postgresql";

// So that the fixture's open run is still running, however old the fixture is.
const CENTURY_SECONDS = String(100 * 365 * 24 * 60 * 60);

export function storedSiteOf(format: string): StoredSite {
  return JSON.parse(readFileSync(path.join(STORED_FORMATS, format, `${DIALECT}.json`), "utf8"));
}

/** A site as an earlier release left it, which is not serving yet. */
export async function openStored<Kind extends typeof Site>(kind: Kind, format: string) {
  const { RUNGLASS_SECRET, RUNGLASS_SIGNING_KEY } = storedSiteOf(format).secrets;
  const site = await kind.create({ RUNGLASS_SECRET, RUNGLASS_SIGNING_KEY, RUNGLASS_STALL_SECONDS: CENTURY_SECONDS });
  const database = gunzipSync(readFileSync(path.join(STORED_FORMATS, format, DATABASE_FILES[DIALECT])));
  if (DIALECT === "sqlite") writeFileSync(path.join(site.dataDir, "runglass.db"), database);
  else await site.sql(database.toString());
  return site;
}

/** What every later release must still say of the runs. It leaves out what a release may add to or improve. */
export async function lastingContentOf(reader: Client) {
  const runs = (await listed(reader)).map(async ({ id }) => {
    const { source, status, evidence, parts, steps, input_tokens, output_tokens, title, answer } = await reader.run(id);
    const items = evidence === "open" ? [] : await reader.items(`${runPath(id)}/feed?level=bodies`);
    const said = items.map(({ n, event, time, data, payload, text }) =>
      [n, event, time, data, payload, text].map((value) => value ?? null),
    );
    const digest = sha256(canonicalJson(said as Json));
    return {
      id,
      source,
      status,
      evidence,
      parts,
      steps,
      input_tokens,
      output_tokens,
      title,
      answer,
      items: items.length,
      digest,
    };
  });
  return { runs: await Promise.all(runs), found: await searchResults(reader) };
}
