// Keeps the bucket out of transactions, where a slow one would hold up every run. A write that turns out to need the
// bucket is rolled back, the objects are stored or fetched, and the write is applied again.
import { deleteObject, getObject } from "../../db/bucket";
import { storeObjects } from "../../db/objects";
import { codeOf } from "../../errors/refusal";
import { sha256 } from "../../evidence/hash";
import { INLINE_PAYLOAD_BYTES } from "../log/chunk";
import { objectReaders } from "../log/files";
import type { Bytes } from "../../db/pack";
import type { RunName } from "../../evidence/run-id";
import { runTopic } from "../../db/topics";
import { RUN_DELETED } from "../draft/deleted";
import type { RunDraft } from "../draft/draft";

type Apply<Result> = (draft: RunDraft) => Promise<Result>;

// A write that reads more objects than this reads the rest directly, from a bucket that has just answered.
const FETCHED_AHEAD = 3;

class BucketNeeded extends Error {
  constructor(readonly work: () => Promise<unknown>) {
    super("The write needs the bucket.");
  }
}

class Objects {
  /** Objects' names by the hash of their content. */
  readonly stored = new Map<string, string>();
  readonly fetched = new Map<string, Bytes>();

  constructor(private readonly run: RunName) {}

  readonly read = (name: string): Bytes => {
    const bytes = this.fetched.get(name);
    if (bytes !== undefined) return bytes;
    throw new BucketNeeded(async () => this.fetched.set(name, await getObject(name)));
  };

  /** Has the draft's large blocks name their objects instead of holding their bytes. */
  claim(draft: RunDraft): void {
    const missing = new Map<string, Bytes>();
    for (const block of draft.log.blocks.values()) {
      if (block.object !== null || block.offset + block.size <= INLINE_PAYLOAD_BYTES) continue;
      const hash = sha256(block.bytes);
      const object = this.stored.get(hash);
      if (object === undefined) missing.set(hash, block.bytes);
      else Object.assign(block, { object, bytes: new Uint8Array() });
    }
    if (missing.size > 0) throw new BucketNeeded(() => this.store(missing));
  }

  private async store(missing: Map<string, Bytes>): Promise<void> {
    const names = await storeObjects(runTopic(this.run), [...missing.values()]);
    for (const [index, hash] of [...missing.keys()].entries()) this.stored.set(hash, names[index] as string);
  }
}

export async function writeWithBucket<Result>(
  run: RunName,
  apply: Apply<Result>,
  write: (apply: Apply<Result>) => Promise<Result>,
): Promise<Result> {
  const objects = new Objects(run);
  const applyAndClaim: Apply<Result> = async (draft) => {
    if (objects.fetched.size < FETCHED_AHEAD) objectReaders().set(draft.tx, objects.read);
    const result = await apply(draft).finally(() => objectReaders().delete(draft.tx));
    objects.claim(draft);
    return result;
  };
  for (;;) {
    try {
      return await write(applyAndClaim);
    } catch (error) {
      // The deletion may have passed these by while they were on their way.
      if (codeOf(error) === RUN_DELETED) await Promise.allSettled(Array.from(objects.stored.values(), deleteObject));
      if (!(error instanceof BucketNeeded)) throw error;
      await error.work();
    }
  }
}
