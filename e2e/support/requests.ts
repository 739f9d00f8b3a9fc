import { runPath, type Client } from "./client";
import { inSeconds, must } from "./office";
import type { Site } from "./site";

/** Gives the request's id. */
export async function ask(asker: Client, id: string, terms: object = {}, project?: string): Promise<string> {
  const body = { level: "bodies", reason: "Ticket 4411", ...terms };
  return (await must(asker.send("POST", `${runPath(id, project)}/requests`, body))).id;
}

export async function approve(approver: Client, request: string, minutes = 60) {
  await must(approver.send("POST", `/api/requests/${request}/approve`, { minutes }));
  return request;
}

/** Brings an approval's end forward, since none can be given for less than ten minutes. */
export async function endIn(site: Site, request: string, seconds: number) {
  await site.sql('UPDATE "AccessRequest" SET "expiresAt" = $1 WHERE "id" = $2', inSeconds(seconds), request);
  await site.sql('UPDATE "Site" SET "accessRevision" = "accessRevision" + 1');
}
