import { repeat } from "../site/repeat";
import { shutdown } from "../site/shutdown";
import { transaction, type Tx } from "./client";

const FLUSH_EVERY_MS = 500;
// While the database takes no writes, rows wait in memory, up to this many.
const MAX_WAITING = 50_000;
const MAX_PER_COMMIT = 100;

/** Adds `row.count` to the stored row that `key` names, or makes that row. */
type Upsert<Row> = (tx: Tx, row: Row, key: string) => Promise<unknown>;

/**
 * Counts things that repeat, and writes the counts shortly and at shutdown. A flood then costs a few small writes a
 * second, and whoever adds to it neither waits for the disk nor fails with it.
 */
export class CountBuffer<Row extends { count: number }> {
  private readonly waiting = new Map<string, Row>();
  private flushing = Promise.resolve();

  constructor(
    name: string,
    private readonly upsert: Upsert<Row>,
  ) {
    repeat(`Writing ${name}`, FLUSH_EVERY_MS, () => this.flush());
    shutdown().signal.addEventListener("abort", () => void this.flush().catch(() => {}));
  }

  /** `first` is the row if none waits under this key, and `latest` is what a repeat changes in it. */
  add(key: string, first: Row, latest: Partial<Row>): void {
    const known = this.waiting.get(key);
    if (known !== undefined) Object.assign(known, latest, { count: known.count + first.count });
    else if (this.waiting.size < MAX_WAITING) this.waiting.set(key, first);
  }

  /** Writes what has been added so far. */
  flush(): Promise<void> {
    const write = async (): Promise<void> => {
      const rows = [...this.waiting];
      while (rows.length > 0) await this.commit(rows.splice(0, MAX_PER_COMMIT));
    };
    return (this.flushing = this.flushing.then(write, write));
  }

  private async commit(batch: readonly [string, Row][]): Promise<void> {
    // In one order, so that two instances cannot each hold a row that the other waits for.
    const written = batch
      .map(([key, row]) => ({ key, row, copy: { ...row } }))
      .sort((a, b) => (a.key < b.key ? -1 : 1));
    await transaction(async (tx) => {
      for (const { key, copy } of written) await this.upsert(tx, copy, key);
    });
    // What was added during the commit stays for the next.
    for (const { key, row, copy } of written) if ((row.count -= copy.count) === 0) this.waiting.delete(key);
  }
}
