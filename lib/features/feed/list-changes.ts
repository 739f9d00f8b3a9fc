import { currentEpoch } from "../../access/epoch";
import { levelsOf } from "../../access/levels";
import type { Viewer } from "../../access/viewer";
import { watchAccess } from "../../access/watch";
import { listTopic } from "../../db/topics";
import { frame } from "./encode";
import { Signal } from "./signal";
import { droppableStream, type ByteStream } from "./stream";

const INTERVAL_MS = 500;
const CHANGED = Buffer.from(frame("sse", JSON.stringify({ type: "changed" })));

/** Says "look again" at the start and whenever a list in the viewer's projects may have changed, and nothing more. */
export async function followListChanges(viewer: Viewer): Promise<ByteStream> {
  const levels = [...(await levelsOf(viewer))];
  const isUnchanged = async (): Promise<boolean> => String([...(await levelsOf(viewer))]) === String(levels);
  return droppableStream(
    "sse",
    (drop) => watchAccess(viewer, `list ${String(levels)}`, isUnchanged, () => drop("access")),
    async (write, stop) => {
      const signal = new Signal(
        levels.map(([project]) => listTopic(project)),
        () => INTERVAL_MS,
      );
      try {
        while (!stop.aborted) {
          const seen = signal.version;
          // Fails while the database is away. A stream that stayed open would pass an old list off as live.
          await currentEpoch();
          await write(CHANGED);
          await signal.after(seen, stop);
        }
      } finally {
        signal.close();
      }
    },
  );
}
