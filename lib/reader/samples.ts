import { database } from "../db/client";

/** Made-up runs count in a project's totals and downloads only until it has runs of its own. */
export async function countsSamples(project: string): Promise<boolean> {
  const where = { project, isOther: false, sample: false, hidden: false };
  return (
    (await (await database()).run.findFirst({ where, select: { key: true }, orderBy: { listedAt: "desc" } })) === null
  );
}
