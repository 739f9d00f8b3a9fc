import type { Rows } from "../../db/client";
import { CountBuffer } from "../../db/count-buffer";
import { storable } from "../../db/sql";
import { singleton } from "../../site/singleton";
import { maskText } from "../../masking/text";
import { clipUnits } from "../../sources/fields";
import type { Source } from "../../sources/source";

/** Stands for the project of a request that had no valid key. */
export const NO_PROJECT = "";

const MAX_MESSAGE_LENGTH = 300;

const noted = singleton(
  "refusals",
  () =>
    new CountBuffer<Rows.RefusedRequest>("refused requests", (tx, row) => {
      const { project, source, code, message, count, lastAt } = row;
      return tx.refusedRequest.upsert({
        where: { project_source_code: { project, source, code } },
        create: row,
        update: { message, lastAt, count: { increment: count } },
      });
    }),
);

/** Keeps a refusal for the Connect page, since most clients swallow theirs. */
export function noteRefusal(
  project: string,
  source: Source,
  { code, message }: { code: string; message: string },
): void {
  const latest = { message: storable(clipUnits(maskText(message), MAX_MESSAGE_LENGTH)), lastAt: new Date() };
  noted().add(`${project} ${source} ${code}`, { project, source, code, count: 1, ...latest }, latest);
}
