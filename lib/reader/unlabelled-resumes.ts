// A program often resumes a graph with its thread's id alone. That run has the turn's reply and all of its state, and
// none of its labels.
import { database, type Prisma } from "../db/client";

const TURNS = { parentRun: null, isOther: false } as const;

export function resumesWithout(kinds: string[]): Prisma.RunWhereInput {
  return { ...TURNS, resumes: true, labels: { none: { kind: { in: kinds } } } };
}

/**
 * The keys of a thread's resumes that have no label of these kinds, and can only go on from runs that are `theirs`.
 * Programs reuse ids such as "default", so after a turn of anyone else's a resume may be of that one.
 */
export async function unlabelledResumes(
  inThread: { project: string; thread: string },
  kinds: string[],
  theirs: Prisma.RunWhereInput,
): Promise<number[]> {
  const db = await database();
  const inOrder = { select: { key: true, listedAt: true }, orderBy: { listedAt: "asc" } } as const;
  const resumes = await db.run.findMany({ where: { ...inThread, ...resumesWithout(kinds) }, ...inOrder });
  if (resumes.length === 0) return [];

  const turns = { ...inThread, ...TURNS };
  const opening = await db.run.findFirst({ where: turns, ...inOrder });
  if (opening?.key === resumes[0]?.key) return [];
  const OR = [{ resumes: false }, { resumes: null }, { labels: { some: { kind: { in: kinds } } } }];
  const other = await db.run.findFirst({ where: { ...turns, NOT: theirs, OR }, ...inOrder });
  return resumes.filter(({ listedAt }) => other === null || listedAt < other.listedAt).map(({ key }) => key);
}
