import type { Viewer } from "../../../access/viewer";
import { database, type Db, type Rows } from "../../../db/client";
import { emptyOutputOf } from "../../../evidence/erased";
import { sha256 } from "../../../evidence/hash";
import { listStoredFiles, OUTPUT, PAYLOADS, readFileBlocks } from "../../../store/log/files";
import { unpack } from "../../../db/pack";
import { PayloadReader } from "../../../store/log/payload-reader";
import { PartChunks } from "../../../store/log/read-chunks";
import { eventsOf } from "../../../store/log/read-events";
import { openRun, type OpenedRun } from "../../../reader/open-run";
import { partId, type RunName } from "../../../evidence/run-id";
import { isStorablePath } from "../protocol/calls";
import { filesFor } from "./link-downloads";
import { SEAL_FILE, sealFileOf } from "./seal-file";

export interface ExportedFile {
  /** With forward slashes, from the folder that holds the parts. */
  path: string;
  content: AsyncIterable<Uint8Array> | Iterable<Uint8Array>;
}

async function* logOf(chunks: AsyncIterable<Rows.Chunk>): AsyncGenerator<Uint8Array> {
  for await (const chunk of chunks) yield unpack(chunk.lines);
}

function* closingFiles(run: OpenedRun["row"], part: Rows.Part): Generator<ExportedFile> {
  if (part.manifest === null) return;
  const manifest = unpack(part.manifest);
  yield { path: "evidence/manifest.json", content: [manifest] };

  const { signature, sealedAt: sealed_at, keyId: key_id } = part;
  if (signature === null || sealed_at === null || key_id === null) return;
  const statement = {
    project: run.project,
    run_id: partId(run.id, part.number),
    manifest_sha256: sha256(manifest),
    sealed_at,
    key_id,
  };
  yield { path: SEAL_FILE, content: [sealFileOf(statement, signature)] };
}

/** The log is read twice, since a folder's lines are one file and its payloads are many. */
type Passes = Record<"lines" | "payloads", PartChunks>;

async function* partFiles(db: Db, run: OpenedRun["row"], number: number, passes: Passes): AsyncGenerator<ExportedFile> {
  const key = { runKey: run.key, part: number };
  // Read first, so that a part which is sealed meanwhile does not get a manifest for lines that were not exported.
  const part = await db.part.findUniqueOrThrow({ where: { runKey_number: { runKey: run.key, number } } });
  yield { path: "evidence/events.jsonl", content: logOf(passes.lines.of(number)) };

  const written = new Set<string>();
  const reader = new PayloadReader(db, run.key);
  for await (const chunk of passes.payloads.of(number)) {
    for (const { event } of run.erasedAt === null ? [] : eventsOf(reader, chunk)) {
      const name = emptyOutputOf(event);
      if (name !== null) yield { path: OUTPUT + name, content: [] };
    }
    const listed = reader.listed(chunk);
    for (const [index, { name }] of listed.payloads.entries()) {
      if (written.has(PAYLOADS + name)) continue;
      yield { path: `evidence/${PAYLOADS}${name}`, content: [await reader.read(chunk.position, index, listed)] };
      written.add(PAYLOADS + name);
    }
  }
  for (const { name } of await listStoredFiles(db, key, "")) {
    if (written.has(name) || !isStorablePath(name)) continue;
    yield { path: name.startsWith(OUTPUT) ? name : `evidence/${name}`, content: readFileBlocks(db, key, name) };
  }
  yield* closingFiles(run, part);
}

async function* runFiles({ row, parts }: OpenedRun): AsyncGenerator<ExportedFile> {
  const db = await database();
  const start = (lastPart: number): Passes => ({
    lines: new PartChunks(db, row.key, lastPart),
    payloads: new PartChunks(db, row.key, lastPart),
  });
  const closed = start(parts.findLast(({ evidence }) => evidence !== "open")?.number ?? 0);
  for (const { number, evidence } of parts) {
    // An open part is not read ahead, since it may be sealed meanwhile.
    for await (const file of partFiles(db, row, number, evidence === "open" ? start(number) : closed))
      yield { ...file, path: `${partId(row.id, number)}/${file.path}` };
  }
}

/** A run as provevi folders, one for each part, with the stored bytes whether or not they verify. */
export async function exportRun(
  viewer: Viewer,
  name: RunName,
): Promise<{ folders: string[]; files: AsyncIterable<ExportedFile> }> {
  const run = await openRun(viewer, name, "bodies", "export");
  return {
    folders: run.parts.map(({ number }) => partId(name.id, number)),
    files: await filesFor(viewer, () => runFiles(run)),
  };
}
