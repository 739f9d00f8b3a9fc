import * as z from "zod";

export const RUN_ID_RULE = "must be 1 to 128 of A-Z, a-z, 0-9, dot, underscore and hyphen, with no dot in front";

/** Every source's ids obey this, since an id becomes a folder's name on export. */
export const runId = z.string().regex(/^(?!\.)[\w.-]{1,128}$/, RUN_ID_RULE);

export interface RunName {
  project: string;
  id: string;
}

/** The id that a part's own lines and folder carry. */
export function partId(id: string, part: number): string {
  return part === 1 ? id : `${id}~${part}`;
}
