import { stringify } from "csv-stringify/sync";
import * as z from "zod";
import { database, type Prisma } from "../../db/client";
import { storable } from "../../db/sql";
import { requireAdmin } from "../change";
import { READ_LEVELS } from "../note-reads";
import type { Viewer } from "../viewer";
import { writeNoted } from "../audit-log";
import { DAY_MS } from "../../site/durations";

const CSV_PAGE = 1000;

const text = z.string().trim().max(300).transform(storable);
const day = z.iso.date("must be a date such as 2030-01-31").transform((date) => new Date(date));

const READS = { action: { in: Object.keys(READ_LEVELS) } };
const SIGN_INS = { action: { in: ["session.start", "session.refuse"] } };
const KINDS = { changes: { NOT: [READS, SIGN_INS] }, "sign-ins": SIGN_INS, reads: READS };

export const auditFilter = z.object({
  kind: z.enum(["changes", "sign-ins", "reads"]).optional(),
  action: text.optional(),
  person: text.optional().describe("Part of the address of whoever acted, or was acted on."),
  project: text.optional(),
  run: text.optional().describe("Entries about this run, and the lists, searches and downloads that showed its words."),
  since: day.optional().describe("The first day, in UTC."),
  until: day.optional().describe("The last day, in UTC."),
});

export const auditQuery = auditFilter.extend({
  cursor: z.coerce
    .number()
    .int()
    .min(1)
    .max(2 ** 31 - 1)
    .optional(),
  limit: z.coerce.number().int().min(1).max(CSV_PAGE).default(100),
});

const auditEntry = z.object({
  id: z.number(),
  at: z.string(),
  last_at: z.string(),
  count: z.number().describe("Repeats within one hour of the clock are folded into one entry."),
  actor: z.string(),
  via: z.string(),
  action: z.string(),
  project: z.string().nullable(),
  subject: z.string().nullable(),
  detail: z.string().nullable(),
});

export const auditPage = z.object({ entries: z.array(auditEntry), next_cursor: z.number().nullable() });

export type AuditEntry = z.infer<typeof auditEntry>;

function conditionsOf({
  kind,
  action,
  person,
  project,
  run,
  since,
  until,
  cursor,
}: z.infer<typeof auditQuery>): Prisma.AuditEntryWhereInput[] {
  const address = { contains: person?.toLowerCase() };
  return [
    kind ? KINDS[kind] : {},
    person ? { OR: [{ actor: address }, { subject: address }] } : {},
    run ? { OR: [{ subject: run }, { runs: { some: { runId: run } } }] } : {},
    { action, project, id: { lt: cursor } },
    { lastAt: { gte: since }, at: { lt: until && new Date(until.getTime() + DAY_MS) } },
  ];
}

/** Newest first. */
export async function readAudit(viewer: Viewer, query: z.infer<typeof auditQuery>): Promise<z.infer<typeof auditPage>> {
  requireAdmin(viewer);
  // What is stored can still be read when the disk is full.
  await writeNoted().catch(() => {});
  const rows = await (
    await database()
  ).auditEntry.findMany({
    where: { AND: conditionsOf(query) },
    omit: { fold: true },
    orderBy: { id: "desc" },
    take: query.limit + 1,
  });
  const entries = rows
    .slice(0, query.limit)
    .map(({ at, lastAt, ...row }) => ({ ...row, at: at.toISOString(), last_at: lastAt.toISOString() }));
  return { entries, next_cursor: rows.length > entries.length ? (entries.at(-1)?.id ?? null) : null };
}

/** The byte order mark makes Excel read it as UTF-8, and a cell that would be a formula begins with a quote. */
export async function* auditAsCsv(viewer: Viewer, filter: z.infer<typeof auditFilter>): AsyncGenerator<Uint8Array> {
  const columns = Object.keys(auditEntry.shape);
  let cursor: number | undefined;
  do {
    const { entries, next_cursor } = await readAudit(viewer, { ...filter, cursor, limit: CSV_PAGE });
    const isFirst = cursor === undefined;
    // Some spreadsheets split at semicolons and tabs, and would find a formula after one.
    yield Buffer.from(
      stringify(entries, {
        columns,
        header: isFirst,
        bom: isFirst,
        escape_formulas: true,
        quoted_match: /[;\t]/,
        record_delimiter: "windows",
      }),
    );
    cursor = next_cursor ?? undefined;
  } while (cursor !== undefined);
}
