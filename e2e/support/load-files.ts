import { randomUUID } from "node:crypto";
import { sendFiles, type SendOptions } from "@/lib/features/transfer/files/send-files";
import { survey } from "@/lib/features/transfer/files/survey";
import { localFileDestination } from "@/lib/features/transfer/receiver/store-import";
import type { LocalSite } from "./local-site";

/** Imports into the `LocalSite` of this process. */
export async function load(
  folder: string,
  project = "default",
  options: SendOptions = {},
  to = localFileDestination(project),
) {
  const { known, unknown } = await survey(folder, []);
  const { runs, faults, leftOut } = await sendFiles(known, to, options);
  const ofRuns = runs.flatMap(({ refused, faults }) => refused ?? faults);
  const problems = [...[...unknown, ...faults].map(({ reason }) => reason), ...ofRuns];
  return { runs, problems, leftOut: leftOut.map(({ reason }) => reason) };
}

export async function newProjectOn(site: LocalSite) {
  const project = `p-${randomUUID().slice(0, 8)}`;
  await site.addProject(project);
  return { project, member: await site.member("bodies", { project }) };
}
