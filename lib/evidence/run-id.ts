import * as z from "zod";
import { ID_PATTERN, ID_RULE } from "./id";

export const runId = z.string().regex(ID_PATTERN, ID_RULE);

export interface RunName {
  project: string;
  id: string;
}

/** The id that a part's own lines and folder carry. */
export function partId(id: string, part: number): string {
  return part === 1 ? id : `${id}~${part}`;
}
