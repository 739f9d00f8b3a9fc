import contentDisposition from "content-disposition";
import { hasLostAccess } from "../access/snapshot";
import { takeSnapshot } from "../access/take-snapshot";
import type { Viewer } from "../access/viewer";
import { watchAccess } from "../access/watch";
import { database } from "../db/client";
import type { RunName } from "../evidence/run-id";
import { NO_STORE } from "./problem";

// What has been handed to the socket cannot be called back.
const PIECE_BYTES = 256 * 1024;

interface Download {
  viewer: Viewer;
  /** The run that it is of. With none, it ends when the viewer loses anything at all. */
  run?: RunName;
  name: string;
  type?: string;
}

async function* inPieces(content: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  for await (const bytes of content)
    for (let at = 0; at < bytes.length; at += PIECE_BYTES) yield bytes.subarray(at, at + PIECE_BYTES);
}

/** Gives a check that the viewer still has what they have now. */
async function accessCheck({ viewer, run }: Download): Promise<{ subject: string; isKept(): Promise<boolean> }> {
  const whole = await takeSnapshot(viewer);
  const needed = run
    ? { ...whole, admin: false, projects: whole.projects.filter(({ name }) => name === run.project) }
    : whole;
  return {
    subject: JSON.stringify([run, needed]),
    async isKept() {
      const db = await database();
      if (run && (await db.run.count({ where: { project: run.project, id: run.id, hidden: false } })) === 0)
        return false;
      // The viewer's role is the one that they had when the request came.
      const admin = viewer.kind === "user" && (await db.user.count({ where: { id: viewer.userId, admin: true } })) > 0;
      return !hasLostAccess(needed, { ...(await takeSnapshot(viewer)), admin });
    },
  };
}

/**
 * A file that a browser saves, and never shows or runs, whatever an agent wrote in it. When its viewer loses access or
 * its run is deleted, the connection is cut, so that no client takes the part for the whole.
 */
export async function download(terms: Download, open: () => Promise<AsyncIterable<Uint8Array>>): Promise<Response> {
  const { viewer, name, type = "application/octet-stream" } = terms;
  // Before `open` checks access, so that a change between the two is a loss.
  const { subject, isKept } = await accessCheck(terms);
  const pieces = inPieces(await open());
  let unwatch: (() => void) | undefined;
  const stop = async (): Promise<void> => {
    unwatch?.();
    await pieces.return(undefined);
  };
  const body = new ReadableStream<Uint8Array>(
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
  return new Response(body, {
    headers: {
      ...NO_STORE,
      "Content-Type": type,
      "Content-Disposition": contentDisposition(name, { fallback: name.replace(/[^\w .-]/g, "_") }),
      "Content-Security-Policy": "sandbox",
      "X-Content-Type-Options": "nosniff",
    },
  });
}
