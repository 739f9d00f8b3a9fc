import { randomBytes, randomUUID } from "node:crypto";
import { statfs } from "node:fs/promises";
import { signInSettings } from "../access/sign-in/settings";
import { damageIn } from "../db/backup";
import { deleteObject, getObject, putObject } from "../db/bucket";
import { database, dialect } from "../db/client";
import { sqliteFile } from "../db/sqlite-file";
import { databaseBytes } from "../db/size";
import { siteSecrets } from "../db/site-secrets";
import { isDiskFull } from "../errors/disk-full";
import { MIB } from "../errors/limits";
import { messageOf } from "../errors/refusal";
import { counted } from "../outline/counted";
import { LOW_DISK_BYTES } from "../site/reserve";
import { settings } from "../site/settings";

export interface Diagnosis {
  verdict: "ok" | "warn" | "FAIL" | "skip";
  text: string;
}

const CLOCK_TOLERANCE_MS = 5000;
const LOOPBACK = /^(localhost|127\.[\d.]+|\[?::1\]?)$/;

const ok = (text: string): Diagnosis => ({ verdict: "ok", text });
const warn = (text: string): Diagnosis => ({ verdict: "warn", text });
const fail = (text: string): Diagnosis => ({ verdict: "FAIL", text });
const inMib = (bytes: number): string => `${Math.ceil(bytes / MIB).toLocaleString("en")} MiB`;

async function checkSettings(): Promise<Diagnosis> {
  const { host, port, url } = settings();
  signInSettings();
  const { protocol, hostname } = new URL(url);
  if (!LOOPBACK.test(host) && LOOPBACK.test(hostname))
    return warn(`The site listens on ${host}, but its links go to ${url}. Set RUNGLASS_URL to its public address.`);
  if (protocol === "http:" && !LOOPBACK.test(hostname))
    return warn("RUNGLASS_URL is not https, so passwords and keys travel in the clear. Put a TLS proxy in front.");
  return ok(`Listens on ${host}:${port}, and is known as ${url}.`);
}

async function checkSqlite(): Promise<Diagnosis> {
  const file = sqliteFile();
  const damage = await damageIn(file);
  if (damage !== null) return fail(`${file} is damaged (${damage}). Restore a backup.`);
  const { bavail, bsize } = await statfs(file);
  const text = `SQLite in ${file}, ${inMib(await databaseBytes())}, with ${inMib(bavail * bsize)} free.`;
  return bavail * bsize < LOW_DISK_BYTES ? warn(`${text} Ingest stops when the disk is full.`) : ok(text);
}

async function checkPostgresql(): Promise<Diagnosis> {
  const db = await database();
  const before = Date.now();
  const [server] = await db.$queryRaw<{ version: string; encoding: string; fsync: string; now: number }[]>`
    SELECT current_setting('server_version') AS "version", current_setting('server_encoding') AS "encoding",
      current_setting('fsync') AS "fsync", (extract(epoch FROM now()) * 1000)::float8 AS "now"`;
  if (server?.encoding !== "UTF8") return fail(`The database's encoding is ${server?.encoding}. Create it with UTF8.`);
  if (server.fsync !== "on") return warn("PostgreSQL has fsync off, so a power cut can lose acknowledged runs.");
  if (server.now < before - CLOCK_TOLERANCE_MS || server.now > Date.now() + CLOCK_TOLERANCE_MS)
    return warn(
      "This machine's clock differs from the database's. Instances settle runs by their clocks, so set them.",
    );
  return ok(`PostgreSQL ${server.version}, ${inMib(await databaseBytes())}.`);
}

async function checkDatabase(): Promise<Diagnosis> {
  const db = await database();
  try {
    await db.site.updateMany({ data: { accessRevision: { increment: 1 } } });
  } catch (error) {
    if (isDiskFull(error)) return fail('Its disk is full. Make room on it, or remove runs with "runglass delete".');
    // Prisma quotes its own call first, and gives the cause in the last line.
    return fail(`It cannot be written. ${messageOf(error).trim().split("\n").at(-1)}`);
  }
  return dialect() === "sqlite" ? checkSqlite() : checkPostgresql();
}

async function checkSecrets(): Promise<Diagnosis> {
  return ok(`They are this database's own. Seals are signed by the key ${(await siteSecrets()).keyId}.`);
}

async function checkBucket(): Promise<Diagnosis> {
  const { bucket } = settings();
  const db = await database();
  const block = await db.fileBlock.findFirst({ where: { object: { not: null } }, select: { object: true } });
  if (block?.object) await getObject(block.object);
  if (bucket === null) return ok("None is set, so large payloads stay in the database.");

  const [name, bytes] = [`doctor-${randomUUID()}`, Buffer.from(randomBytes(32))];
  await putObject(name, bytes);
  const isSame = bytes.equals(await getObject(name));
  await deleteObject(name);
  if (!isSame) return fail(`${bucket.url} gave back other bytes than it was given. Check RUNGLASS_S3_URL.`);
  return ok(
    `${bucket.url} stores, gives back and deletes. It holds ${counted(await db.bucketObject.count(), "object")}.`,
  );
}

async function checkPublicUrl(): Promise<Diagnosis> {
  const { url } = settings();
  const get = (path: string): Promise<Response> =>
    fetch(url + path, { redirect: "manual", signal: AbortSignal.timeout(10_000) });
  const health = await get("/api/health").catch((error: Error) => messageOf(error.cause ?? error));
  if (typeof health === "string")
    return fail(`Nothing answers at ${url} (${health}). Start the server, or correct RUNGLASS_URL.`);
  if (!health.ok)
    return fail(`${url}/api/health answers ${health.status}. Check RUNGLASS_URL, the proxy and the server's log.`);

  const { site } = (await health.json().catch(() => ({}))) as { site?: string };
  if (site !== (await siteSecrets()).keyId)
    return fail(
      `${url} is another site than this one. Give this command the server's RUNGLASS_DATA or DATABASE_URL, or correct RUNGLASS_URL.`,
    );
  const providers = await (await get("/api/auth/providers")).text();
  if (!providers.includes(`"${url}/api/auth/`))
    return fail(`The server at ${url} sends sign-in to another address. Start it with this RUNGLASS_URL.`);
  return ok(`${url} is this site, and it is ready.`);
}

/** A check is skipped if one that it `needs` has failed. */
export const CHECKS = [
  { name: "settings", needs: [], check: checkSettings },
  { name: "database", needs: ["settings"], check: checkDatabase },
  { name: "secrets", needs: ["settings", "database"], check: checkSecrets },
  { name: "bucket", needs: ["settings", "database"], check: checkBucket },
  { name: "public URL", needs: ["settings", "database", "secrets"], check: checkPublicUrl },
];
