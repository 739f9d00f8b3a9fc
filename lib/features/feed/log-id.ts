import { keyedIdOf } from "../../db/keyed-id";

/** Changes when a run is written again from its start, which gives it a new key. The key itself would count hidden runs. */
export function logIdOf(runKey: number): Promise<string> {
  return keyedIdOf(`log ${runKey}`);
}
