// A part is verified in full once. After that it is enough to know that the rows are still those that passed.
import { createHmac, hash } from "node:crypto";
import type { Rows, Tx } from "../../db/client";
import { readPackedBlocks, type OnRow } from "../log/files";
import type { Bytes } from "../../db/pack";

export type RunIdentity = Pick<Rows.Run, "key" | "project" | "id" | "source">;

/** The stored values that one check of a part has read. */
export class RowsRead {
  private readonly hashes = new Map<string, string>();
  private hasChanged = false;

  readonly add: OnRow = (name, bytes) => {
    const seen = hash("sha256", bytes, "base64");
    this.hasChanged ||= (this.hashes.get(name) ?? seen) !== seen;
    this.hashes.set(name, seen);
  };

  /** Reads all that a full check would, and unpacks none of it. */
  async addStored(db: Tx, part: Rows.Part, chunks: AsyncIterable<Rows.Chunk>, paths: readonly string[]): Promise<void> {
    for await (const { position, lines, payloads } of chunks) {
      this.add(`lines ${position}`, lines);
      this.add(`payloads ${position}`, payloads);
    }
    for (const path of paths) {
      const blocks = readPackedBlocks(db, { runKey: part.runKey, part: part.number }, path, this.add);
      while (!(await blocks.next()).done);
    }
  }

  /** Keyed, so that whoever can change the rows cannot make one. Null if a row changed while it was being checked. */
  digest(secret: string, { project, id }: RunIdentity, part: Rows.Part): Bytes | null {
    if (this.hasChanged) return null;
    const seal = [part.manifest, part.signature].map((bytes) => bytes && hash("sha256", bytes));
    const rows = [...this.hashes].sort(([left], [right]) => (left < right ? -1 : 1));
    const statement = ["verified part", project, id, part.number, part.sealedAt, part.keyId, seal, rows];
    return createHmac("sha256", secret).update(JSON.stringify(statement)).digest();
  }
}
