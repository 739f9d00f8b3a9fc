import type { Level } from "../levels/level";
import { changeAccess, requireAdmin } from "./change";
import { findProject } from "./projects";
import { findUser } from "./users";
import type { Viewer } from "./viewer";

/** Sets a user's own grant in a project. Null takes it away. */
export async function grantUser(
  actor: Viewer,
  address: string,
  projectName: string,
  level: Level | null,
): Promise<void> {
  requireAdmin(actor);
  await changeAccess(
    actor,
    { action: "grant.set", project: projectName, subject: address, detail: level ?? "none" },
    async (tx) => {
      const { id: userId } = await findUser(tx, address);
      await findProject(tx, projectName);
      await tx.grant.deleteMany({ where: { userId, projectName } });
      if (level !== null) await tx.grant.create({ data: { userId, projectName, level } });
    },
  );
}
