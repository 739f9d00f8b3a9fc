import * as z from "zod";
import { actorOf, record } from "../../access/audit-log";
import { addToInbox } from "../../access/inbox";
import { levelToShow } from "../../access/levels";
import type { Viewer } from "../../access/viewer";
import { transaction, type Rows, type Tx } from "../../db/client";
import { siteSecrets } from "../../db/site-secrets";
import { storable } from "../../db/sql";
import { Refusal } from "../../errors/refusal";
import type { RunName } from "../../evidence/run-id";
import { LEVELS, reaches } from "../../levels/level";
import { maskText } from "../../masking/text";
import { notesShownAt, noteViewOf, WITH_AUTHOR } from "../../reader/annotations/read";
import type { NoteView } from "../../reader/annotation-views";
import { SECOND_MS } from "../../site/durations";
import { limitedText, MAX_TEXT, stepId } from "../../sources/score";
import { keepingOf } from "../../store/keeping/keeping";
import { keptStep } from "../../store/scores/kept";
import { aroundMentions, mentionedIn } from "./mentions";
import { readersAt, type Colleague } from "./people";
import { holdRun, requireBodiesKept, requireStep, writerOn, type Writer } from "./target";

/** At each level, so that reaching it says nothing of the notes above. */
const MAX_NOTES = 500;
/** Later than this, the same words are a reminder and no retry. */
const RETRY_MS = 600 * SECOND_MS;

const text = limitedText(MAX_TEXT).trim().min(1, "must not be empty");

export const newNote = z.strictObject({
  text: text.describe("@ADDRESS mentions someone."),
  step: stepId.nullish(),
  reply_to: z.string().nullish().describe("A note's id. The reply is on that note's step."),
  level: z.enum(LEVELS).optional().describe("Who can read it. Your own level, unless you give a lower one."),
});

export const noteChange = z.strictObject({ text: text.optional(), resolved: z.boolean().optional() });

function kept(written: string): string {
  return storable(maskText(written));
}

/** The project's masks spare a mention, which is a colleague's address. */
async function keptText(tx: Tx, project: string, written: string, readers: readonly Colleague[]): Promise<string> {
  const { masker } = await keepingOf(tx, project);
  const addresses = readers.map(({ email }) => email);
  return aroundMentions(kept(written), addresses, (text) => masker?.text(text) ?? text);
}

/** The same refusal for a note that is missing and for one above the level. */
async function findNote(tx: Tx, { project, id }: RunName, noteId: string, { level }: Writer): Promise<Rows.Note> {
  const note = await tx.note.findFirst({ where: { id: storable(noteId), project, runId: id, ...notesShownAt(level) } });
  if (note !== null) return note;
  throw new Refusal(404, "no_such_note", "This run has no such note. It may have been deleted.");
}

/** Mentions reach those who can read the note, and a reply also those who wrote before it. */
async function tellOf(
  tx: Tx,
  note: Rows.Note,
  writer: Writer,
  readers: readonly Colleague[],
  isNew: boolean,
): Promise<void> {
  const { id, project, runId, level, parentId } = note;
  const item = { subject: id, noteId: id, project, runId, level, actor: writer.email };
  const others = readers.filter((reader) => reader.id !== writer.userId);
  const addresses = mentionedIn(
    note.text,
    readers.map(({ email }) => email),
  );
  const mentioned = others.filter(({ email }) => addresses.includes(email)).map((reader) => reader.id);
  await addToInbox(tx, mentioned, { ...item, kind: "mention" });
  if (!isNew || parentId === null) return;

  const earlier = await tx.note.findMany({
    where: { OR: [{ id: parentId }, { parentId }] },
    select: { authorId: true },
  });
  const involved = others.filter((reader) => earlier.some(({ authorId }) => authorId === reader.id));
  const told = involved.map((reader) => reader.id).filter((userId) => !mentioned.includes(userId));
  await addToInbox(tx, told, { ...item, kind: "reply" });
}

type Said = Pick<Rows.Note, "project" | "runId" | "level" | "step" | "parentId" | "authorId" | "text">;

/** Someone who never got the reply sends their note again. */
async function sentBefore(
  tx: Tx,
  { authorId, text, ...place }: Said,
): Promise<(Rows.Note & { author: { email: string } | null }) | null> {
  const last = await tx.note.findFirst({
    where: { ...place, text: { not: "" }, createdAt: { gt: new Date(Date.now() - RETRY_MS) } },
    orderBy: { createdAt: "desc" },
    include: WITH_AUTHOR,
  });
  return last?.authorId === authorId && last.text === text && last.resolvedAt === null ? last : null;
}

export async function addNote(viewer: Viewer, name: RunName, given: z.infer<typeof newNote>): Promise<NoteView> {
  const writer = await writerOn(viewer, name, given.step);
  if (given.step && !given.reply_to) await requireStep(writer, given.step);
  const level = levelToShow(writer.level, given.level);
  const readers = await readersAt(name.project, level);
  const place = { project: name.project, runId: name.id, level };
  const secrets = await siteSecrets();
  const note = await transaction(async (tx) => {
    await holdRun(tx, name);
    if (level === "bodies") await requireBodiesKept(tx, name);
    const answered = given.reply_to ? await findNote(tx, name, given.reply_to, writer) : null;
    if (answered !== null && !reaches(level, answered.level))
      throw new Refusal(400, "reply_below_note", `A reply cannot be below its note, which is at ${answered.level}.`);
    const said = {
      ...place,
      step: answered ? answered.step : given.step ? await keptStep(tx, secrets, name, given.step) : null,
      parentId: answered && (answered.parentId ?? answered.id),
      authorId: writer.userId,
      text: await keptText(tx, name.project, given.text, readers),
    };
    const earlier = await sentBefore(tx, said);
    if (earlier !== null) return earlier;
    if ((await tx.note.count({ where: { ...place, text: { not: "" } } })) >= MAX_NOTES)
      throw new Refusal(409, "too_many_notes", `A run can have ${MAX_NOTES} notes at each level. Delete one first.`);
    const made = await tx.note.create({ data: { ...said, createdAt: new Date() }, include: WITH_AUTHOR });
    await tellOf(tx, made, writer, readers, true);
    return made;
  });
  return noteViewOf(note, writer.level);
}

/** Its author edits a note, and anyone who can read it resolves it. */
export async function changeNote(
  viewer: Viewer,
  name: RunName,
  noteId: string,
  change: z.infer<typeof noteChange>,
): Promise<NoteView> {
  const writer = await writerOn(viewer, name);
  const { level } = await transaction((tx) => findNote(tx, name, noteId, writer));
  const readers = change.text === undefined ? [] : await readersAt(name.project, level);
  const note = await transaction(async (tx) => {
    await holdRun(tx, name);
    const before = await findNote(tx, name, noteId, writer);
    if (change.text !== undefined && before.authorId !== writer.userId)
      throw new Refusal(403, "not_the_author", "Only its author can edit a note.");
    if (change.resolved !== undefined && before.parentId !== null)
      throw new Refusal(400, "not_resolvable", "A reply is resolved with its note. Resolve that one.");
    const text = change.text === undefined ? before.text : await keptText(tx, name.project, change.text, readers);
    const data = {
      ...(text !== before.text && { text, editedAt: new Date() }),
      ...(change.resolved !== undefined && { resolvedAt: change.resolved ? (before.resolvedAt ?? new Date()) : null }),
    };
    const changed = await tx.note.update({ where: { id: before.id }, data, include: WITH_AUTHOR });
    await tellOf(tx, changed, writer, readers, false);
    return changed;
  });
  return noteViewOf(note, writer.level);
}

/** Its replies are other people's, and some may be hidden from whoever deletes, so a note that has any is only emptied. */
export async function deleteNote(viewer: Viewer, name: RunName, noteId: string): Promise<void> {
  const writer = await writerOn(viewer, name);
  await transaction(async (tx) => {
    await holdRun(tx, name);
    const { id, authorId, parentId } = await findNote(tx, name, noteId, writer);
    if (authorId !== writer.userId) {
      if (!writer.admin) throw new Refusal(403, "not_the_author", "Only its author or an admin can delete a note.");
      await record(tx, actorOf(writer), [{ action: "note.delete", project: name.project, subject: name.id }]);
    }
    await tx.inboxItem.deleteMany({ where: { noteId: id } });
    await tx.note.update({ where: { id }, data: { text: "", authorId: null, editedAt: null } });
    await tx.note.deleteMany({ where: { id, replies: { none: {} } } });
    if (parentId !== null) await tx.note.deleteMany({ where: { id: parentId, text: "", replies: { none: {} } } });
  });
}
