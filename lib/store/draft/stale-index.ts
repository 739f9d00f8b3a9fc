import type { Rows } from "../../db/client";

/** An upgrade has emptied the run's index, and a command needs it: the writer rebuilds it, and applies the command again. */
export class StaleIndex extends Error {
  constructor(readonly run: Pick<Rows.Run, "key">) {
    super("The run's index is still to be rebuilt.");
  }
}
