import { runUrl } from "../../../site/settings";
import type { ImportReply } from "../../../sources/files/request";
import { ingestImport } from "../../../store/ingest/ingest";
import type { FileDestination } from "../files/outbox";

/** The store's end of the protocol for logs and exports. */
export async function storeImport(project: string, body: Uint8Array): Promise<ImportReply> {
  const runs = await ingestImport(project, body);
  return { runs: runs.map((run) => ({ ...run, url: runUrl(project, run.id) })) };
}

export function localFileDestination(project: string): FileDestination {
  return { isRemote: false, send: (body) => storeImport(project, body) };
}
