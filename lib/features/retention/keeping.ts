// How much a project stores of the runs that it is sent, what it masks, and how long it keeps their bodies.
import * as z from "zod";
import { changeAccess, requireAdmin } from "../../access/change";
import { EXPECTED_LISTS, requireUnchanged } from "../../access/expected-lists";
import { findProject } from "../../access/projects";
import type { Viewer } from "../../access/viewer";
import { database, type Rows } from "../../db/client";
import { LEVELS } from "../../levels/level";
import { Masker } from "../../masking/masker";
import { maskKinds, maskPatterns, masksIn } from "../../masking/masks";
import { patternRule } from "../../masking/own-patterns";
import { maskText } from "../../masking/text";
import { ageInDays } from "./selection";

const MAX_SAMPLE = 10_000;

export const keeping = z.strictObject({
  store: z.enum(LEVELS).describe("What is above this level is cut from a run before it is stored."),
  bodies_days: ageInDays.nullable().describe("Erase a run's bodies after this many days. Null keeps them."),
  masks: maskKinds,
  patterns: maskPatterns,
});

export const keepingChange = keeping
  .extend({ expected: keeping.pick({ masks: true, patterns: true }).partial().describe(EXPECTED_LISTS) })
  .partial()
  .refine(
    (change) => Object.keys(change).some((key) => key !== "expected"),
    "must have store, bodies_days, masks or patterns",
  );

export const maskTrial = z.strictObject({
  text: z.string().max(MAX_SAMPLE),
  masks: maskKinds.default([]),
  patterns: maskPatterns.default([]),
});

export type KeepingView = z.infer<typeof keeping>;
export type KeepingChange = z.infer<typeof keepingChange>;

export function keepingViewOf(project: Rows.Project): KeepingView {
  const { kinds, patterns } = masksIn(project.masks);
  return { store: project.storeLevel, bodies_days: project.bodiesDays, masks: kinds, patterns };
}

export async function readKeeping(actor: Viewer, name: string): Promise<KeepingView> {
  requireAdmin(actor);
  return keepingViewOf(await findProject(await database(), name));
}

/** A pattern may spell out the very words that it hides, so the audit log only counts them. */
function detailOf({ store, bodies_days, masks, patterns }: KeepingChange): string {
  const changes = { store, "bodies days": bodies_days, masks: masks?.join(" "), "mask patterns": patterns?.length };
  return Object.entries(changes)
    .flatMap(([setting, value]) => (value === undefined ? [] : `${setting}: ${value || "none"}`))
    .join(", ");
}

export async function setKeeping(actor: Viewer, name: string, change: KeepingChange): Promise<KeepingView> {
  requireAdmin(actor);
  change.patterns?.forEach(patternRule);
  return changeAccess(actor, { action: "project.set", project: name, detail: detailOf(change) }, async (tx) => {
    const before = masksIn((await findProject(tx, name)).masks);
    if (change.expected) requireUnchanged({ masks: before.kinds, patterns: before.patterns }, change.expected);
    const masks = { kinds: [...new Set(change.masks ?? before.kinds)], patterns: change.patterns ?? before.patterns };
    const data = { storeLevel: change.store, bodiesDays: change.bodies_days, masks: JSON.stringify(masks) };
    return keepingViewOf(await tx.project.update({ where: { name }, data }));
  });
}

/** The text as a project with these masks would store it. */
export function tryMasks({ text, masks, patterns }: z.infer<typeof maskTrial>): { text: string } {
  return { text: new Masker({ kinds: masks, patterns }).text(maskText(text)) };
}
