import * as z from "zod";
import { standingOf } from "../../access/standing";
import { requireUser, type Viewer } from "../../access/viewer";
import { database } from "../../db/client";
import { reaches, type Level } from "../../levels/level";
import { scopeOf } from "../../reader/scope";

export const people = z.object({ people: z.array(z.string()).describe("Their addresses.") });

export interface Colleague {
  id: string;
  email: string;
}

/** Those who can read a note at this level in the project. */
export async function readersAt(project: string, level: Level): Promise<Colleague[]> {
  const db = await database();
  const person = { select: { id: true, email: true, disabledAt: true } };
  const grants = await db.grant.findMany({
    where: { projectName: project },
    include: { project: true, user: person, team: { include: { members: { include: { user: person } } } } },
  });
  const readers = new Map<string, Colleague>();
  for (const grant of grants) {
    const held = { team: null, level: grant.level, expires_at: grant.expiresAt?.toISOString() ?? null };
    if (!reaches(standingOf([held], grant.project.ceiling, false, new Date()).level, level)) continue;
    for (const { user } of grant.team?.members ?? [grant])
      if (user?.disabledAt === null) readers.set(user.id, { id: user.id, email: user.email });
  }
  return [...readers.values()];
}

/** Whom the viewer can mention in a note at that level, or at their own. */
export async function listPeople(viewer: Viewer, project: string, level?: Level): Promise<z.infer<typeof people>> {
  const shown = (await scopeOf(requireUser(viewer), { project, level })).get(project) as Level;
  return { people: (await readersAt(project, shown)).map(({ email }) => email).sort() };
}
