// Evidence cannot be masked and still verify, so a link gets a download only if it holds no credential.
import { setImmediate as nextTurn } from "node:timers/promises";
import type { Viewer } from "../../../access/viewer";
import { Refusal } from "../../../errors/refusal";
import { payloadOf } from "../../../evidence/payload";
import { tryParseJson } from "../../../json/parse";
import type { Json } from "../../../json/value";
import { maskJson } from "../../../masking/json";

type Content = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

// Longer than anything that it takes to recognise a credential.
const OVERLAP = 2048;
// JSON of up to this size is also read as JSON, which shows names that its text does not.
const MAX_PARSED_BYTES = 4 * 1024 * 1024;

function refuseIfSecret(value: Json): void {
  if (Object.is(maskJson(value), value)) return;
  throw new Refusal(
    403,
    "holds_credential",
    "This download holds a credential, so a share link cannot have it. Ask someone who has access to the project.",
  );
}

/** Each block of a log is whole lines. */
async function* checkedLines(content: Content): AsyncGenerator<Uint8Array> {
  for await (const block of content) {
    for (const line of Buffer.from(block).toString().split("\n")) refuseIfSecret(tryParseJson(line) ?? line);
    yield block;
  }
}

/** A block is passed on only once the next has been read, since a credential may lie across the two. */
async function* checkedFile(content: Content): AsyncGenerator<Uint8Array> {
  let [held, tail]: [Uint8Array[], string] = [[], ""];
  let size = 0;
  for await (const block of content) {
    held.push(block);
    if ((size += block.length) <= MAX_PARSED_BYTES) continue;
    for (const bytes of held.slice(size - block.length <= MAX_PARSED_BYTES ? 0 : -1)) {
      const text = tail + textOf(bytes);
      refuseIfSecret(text);
      tail = text.slice(-OVERLAP);
    }
    yield* held.slice(0, -1);
    held = [block];
  }
  if (size <= MAX_PARSED_BYTES) {
    const value = payloadOf(Buffer.concat(held));
    refuseIfSecret(typeof value === "string" ? value.replaceAll("\0", "") : value);
  }
  yield* held;
}

/** Without its zero bytes, UTF-16 reads as ASCII. */
function textOf(bytes: Uint8Array): string {
  return Buffer.from(bytes).toString().replaceAll("\0", "");
}

/** Passes a file of a run's folder on, and fails before any part of a credential. */
function checkedContent(path: string, content: Content): AsyncGenerator<Uint8Array> {
  refuseIfSecret(path);
  return path.endsWith("/evidence/events.jsonl") ? checkedLines(content) : checkedFile(content);
}

async function readThrough(content: Content): Promise<void> {
  for await (const block of content) if (block.length > 0) await nextTurn();
}

/** A file for `viewer`. For a link it is read twice: to refuse it at once, and again since a run may be growing. */
export async function fileFor(
  viewer: Viewer,
  path: string,
  open: () => AsyncIterable<Uint8Array>,
): Promise<AsyncIterable<Uint8Array>> {
  if (viewer.kind !== "link") return open();
  await readThrough(checkedContent(path, open()));
  return checkedContent(path, open());
}

interface File {
  path: string;
  content: Content;
}

async function* checkedFiles(files: AsyncIterable<File>): AsyncGenerator<File> {
  for await (const { path, content } of files) yield { path, content: checkedContent(path, content) };
}

/** The same for all the files of a run. */
export async function filesFor(viewer: Viewer, open: () => AsyncIterable<File>): Promise<AsyncIterable<File>> {
  if (viewer.kind !== "link") return open();
  for await (const { content } of checkedFiles(open())) await readThrough(content);
  return checkedFiles(open());
}
