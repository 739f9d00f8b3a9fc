import { promisify } from "node:util";
import { gzip } from "node:zlib";
import contentDisposition from "content-disposition";
import { hasLostAccess } from "../access/snapshot";
import { takeSnapshot } from "../access/take-snapshot";
import type { Viewer } from "../access/viewer";
import { watchAccess } from "../access/watch";
import { database } from "../db/client";
import type { RunName } from "../evidence/run-id";
import { stringifyJson } from "../json/stringify";
import { maskJson } from "../masking/json";
import { SMALL_BYTES, throughSpool } from "../site/spool";
import { nodeResponseOf } from "./node-response";
import { NO_STORE } from "./problem";

// What has been handed to the socket cannot be called back.
const PIECE_BYTES = 256 * 1024;

const PACKED_BYTES = 32 * 1024;
const TAKES_GZIP = /(?:^|,)\s*gzip\s*(?:,|$)/;

interface Terms {
  viewer: Viewer;
  /** The run that it is of. With none, it ends when the viewer loses anything at all. */
  run?: RunName;
}

interface Download extends Terms {
  name: string;
  type?: string;
}

interface Check {
  subject: string;
  isKept(): Promise<boolean>;
}

async function* inPieces(content: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  for await (const bytes of content)
    for (let at = 0; at < bytes.length; at += PIECE_BYTES) yield bytes.subarray(at, at + PIECE_BYTES);
}

/** Changes when a run is deleted or its bodies are erased. */
async function versionOf({ project, id }: RunName): Promise<string> {
  const row = await (
    await database()
  ).run.findFirst({ where: { project, id, hidden: false }, select: { erasedAt: true } });
  return row === null ? "gone" : (row.erasedAt ?? "whole");
}

/** Gives a check that the viewer still has what they have now. */
async function accessCheck({ viewer, run }: Terms): Promise<Check> {
  const version = run && (await versionOf(run));
  const whole = await takeSnapshot(viewer);
  const needed = run
    ? { ...whole, admin: false, projects: whole.projects.filter(({ name }) => name === run.project) }
    : whole;
  return {
    subject: JSON.stringify([run, version, needed]),
    async isKept() {
      const db = await database();
      if (run && (await versionOf(run)) !== version) return false;
      // The viewer's role is the one that they had when the request came.
      const admin = viewer.kind === "user" && (await db.user.count({ where: { id: viewer.userId, admin: true } })) > 0;
      return !hasLostAccess(needed, { ...(await takeSnapshot(viewer)), admin });
    },
  };
}

/** When the check fails the connection is cut, so that no client takes the part for the whole. */
function whileKept(viewer: Viewer, { subject, isKept }: Check, content: AsyncIterable<Uint8Array>): ReadableStream {
  const pieces = inPieces(content);
  let unwatch: (() => void) | undefined;
  const stop = async (): Promise<void> => {
    unwatch?.();
    await pieces.return(undefined);
  };
  return new ReadableStream<Uint8Array>(
    {
      async pull(controller) {
        // Not at the start, since the body of a HEAD request is never read.
        unwatch ??= watchAccess(viewer, subject, isKept, () => {
          controller.error(new DOMException("Access ended during the download.", "AbortError"));
          stop().catch(() => {});
        });
        let isOpen = false;
        try {
          const next = await pieces.next();
          if (next.done) controller.close();
          else controller.enqueue(next.value);
          isOpen = !next.done;
        } finally {
          if (!isOpen) unwatch();
        }
      },
      cancel: stop,
    },
    { highWaterMark: 0 },
  );
}

/** A file that a browser saves, and never shows or runs, whatever an agent wrote in it. It ends with its viewer's access. */
export async function download(terms: Download, open: () => Promise<AsyncIterable<Uint8Array>>): Promise<Response> {
  const { viewer, name, type = "application/octet-stream" } = terms;
  // Before `open` checks access, so that a change between the two is a loss.
  const check = await accessCheck(terms);
  return new Response(whileKept(viewer, check, await open()), {
    headers: {
      ...NO_STORE,
      "Content-Type": type,
      "Content-Disposition": contentDisposition(name, { fallback: name.replace(/[^\w .-]/g, "_") }),
      "Content-Security-Policy": "sandbox",
      "X-Content-Type-Options": "nosniff",
    },
  });
}

/** Next would compress a long event harder, which takes longer than reading it did. */
async function quicklyPacked(request: Request, bytes: Buffer<ArrayBuffer>): Promise<Buffer<ArrayBuffer>> {
  const response = nodeResponseOf(request);
  const isWanted = bytes.length >= PACKED_BYTES && TAKES_GZIP.test(request.headers.get("accept-encoding") ?? "");
  if (!isWanted || response === undefined) return bytes;
  const packed = await promisify(gzip)(bytes, { level: 1, chunkSize: PIECE_BYTES });
  // Next drops this header from a `Response`, and would then compress the body again.
  response.setHeader("Content-Encoding", "gzip");
  return packed;
}

/** JSON that may be as large as a file, and so ends with its viewer's access too. A link gets it masked. */
export async function largeJson(request: Request, terms: Terms, read: () => Promise<unknown>): Promise<Response> {
  const check = await accessCheck(terms);
  const value = await read();
  const bytes = Buffer.from(stringifyJson(terms.viewer.kind === "link" ? maskJson(value) : value));
  const body =
    bytes.length <= SMALL_BYTES
      ? await quicklyPacked(request, bytes)
      : whileKept(terms.viewer, check, throughSpool(bytes));
  return new Response(body, { headers: { ...NO_STORE, "Content-Type": "application/json" } });
}
