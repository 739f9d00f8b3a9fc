import type { RunName } from "../../evidence/run-id";
import type { Receipt } from "../../sources/batch";
import type { StoredRun } from "../../sources/files/request";
import type { Source } from "../../sources/source";
import type { Format } from "../../sources/requests/formats";
import { writerThreads } from "../../site/writer-threads";

/** Decodes the body of a request and stores what it can. The caller gives the body up. */
export async function ingest(project: string, source: Source, format: Format, body: Uint8Array): Promise<Receipt> {
  const { delegate } = writerThreads();
  if (delegate !== undefined) return delegate("ingest", [project, source, format, body], { body }) as Promise<Receipt>;
  return (await import("./append")).appendBody(project, source, format, body);
}

/** The same for the own protocol, which takes all of a request or none. Gives how many entries the run holds. */
export async function ingestEntries(name: RunName, body: Uint8Array): Promise<{ next: number }> {
  const { delegate } = writerThreads();
  if (delegate !== undefined) return delegate("ingestEntries", [name, body], { body }) as Promise<{ next: number }>;
  return (await import("./append")).appendEntryBody(name, body);
}

/** The same for what a reader of files sends. Gives what came of each run. */
export async function ingestImport(project: string, body: Uint8Array): Promise<StoredRun[]> {
  const { delegate } = writerThreads();
  if (delegate !== undefined) return delegate("ingestImport", [project, body], { body }) as Promise<StoredRun[]>;
  return (await import("./append-import")).appendImport(project, body);
}
