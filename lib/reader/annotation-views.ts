import * as z from "zod";
import { LEVELS } from "../levels/level";
import { moment } from "./moment";

export const MAX_PAGE = 2000;

export const annotationQuery = z.object({
  level: z.enum(LEVELS).optional().describe("A view below your own level."),
  since: moment.optional().describe("Made at or after this ISO 8601 date or time."),
  until: moment.optional().describe("Made before this ISO 8601 date or time."),
  limit: z.coerce.number().int().min(1).max(MAX_PAGE).default(MAX_PAGE),
  cursor: z
    .string()
    .regex(/^\d{1,9}$/, "must be the next_cursor of an earlier page")
    .optional(),
});

export const noteView = z.object({
  id: z.string(),
  text: z.string().describe("Empty for a deleted note that still has replies."),
  step: z.string().nullable(),
  reply_to: z.string().nullable(),
  level: z.enum(LEVELS),
  author: z.string().nullable().describe("Null once the account is deleted."),
  created_at: z.string(),
  edited_at: z.string().nullable(),
  resolved: z.boolean(),
});

const SCORE_TYPES = ["number", "boolean", "label"] as const;

export const scoreView = z.object({
  name: z.string(),
  type: z.enum(SCORE_TYPES),
  value: z.union([z.number(), z.boolean(), z.string()]).nullable().optional().describe("A label is at bodies."),
  label: z.string().optional().describe("At bodies, where a program sent one beside a number."),
  comment: z.string().nullable().optional(),
  step: z.string().nullable(),
  author: z.string().nullable().describe("Null where a program sent it."),
  created_at: z.string(),
});

/** A run's scores of one name, those of its steps included. */
export const scoreSummary = z.object({
  name: z.string(),
  type: z.enum(SCORE_TYPES).describe("number if any is one, and else boolean if any is one."),
  count: z.number(),
  mean: z.number().nullable().describe("Yes counts as 1, and no as 0."),
  label: z.string().nullable().optional().describe("At bodies, the first in the alphabet."),
});

/** What a list adds to each of its runs. */
export const listedAnnotations = z.object({
  scores: z.array(scoreSummary).optional().describe("At usage."),
  open_notes: z.number().optional().describe("The unresolved notes that you can read."),
  starred: z.boolean().optional(),
});

export const scoreNames = z.object({
  scores: z.array(z.object({ name: z.string(), type: z.enum(SCORE_TYPES), labels: z.array(z.string()).optional() })),
});

export const notePage = z.object({ notes: z.array(noteView), next_cursor: z.string().nullable() });

export const scorePage = z.object({ scores: z.array(scoreView), next_cursor: z.string().nullable() });

export const runMarks = z.object({
  starred: z.boolean(),
  kept: z.boolean().describe("Retention passes over it."),
  revision: z.string().describe("Changes with the notes and scores that you can read, and with nothing else."),
});

export type AnnotationQuery = z.infer<typeof annotationQuery>;
export type NoteView = z.infer<typeof noteView>;
export type ScoreView = z.infer<typeof scoreView>;
export type ScoreType = ScoreView["type"];
export type ScoreSummary = z.infer<typeof scoreSummary>;
export type ListedAnnotations = z.infer<typeof listedAnnotations>;
export type ScoreName = z.infer<typeof scoreNames>["scores"][number];
export type NotePage = z.infer<typeof notePage>;
export type ScorePage = z.infer<typeof scorePage>;
export type RunMarks = z.infer<typeof runMarks>;
