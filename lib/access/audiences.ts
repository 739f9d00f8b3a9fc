// What a project opens beyond its members' levels: labels, pages that may embed its links, and who approves requests.
import * as z from "zod";
import { database, type Tx } from "../db/client";
import { Refusal } from "../errors/refusal";
import { validate } from "../errors/validate";
import { LEVELS, reaches, type Level } from "../levels/level";
import { labelName, openLabelsIn, type OpenLabels } from "../levels/open-labels";
import type { Act } from "./audit-log";
import { changeAccess, requireAdmin } from "./change";
import { EXPECTED_LISTS, requireUnchanged } from "./expected-lists";
import { levelsOfUser } from "./levels";
import { findProject } from "./projects";
import { retellDeciders } from "./requests/deciders";
import { email, findUser } from "./users";
import type { Viewer } from "./viewer";

const MAX_OPEN_LABELS = 100;

// Narrower than a URL's origin, since it is written into a Content-Security-Policy, where `*` and `;` have meanings.
const PLAIN_ORIGIN = /^https?:\/\/[a-z\d.-]+(?::\d+)?$/;

const origin = z.string().transform((text, context) => {
  const url = URL.parse(text.trim());
  if (url !== null && url.href === `${url.origin}/` && PLAIN_ORIGIN.test(url.origin)) return url.origin;
  context.addIssue("must be an origin such as https://app.example.com, with no path and no wildcard");
  return z.NEVER;
});

export const audiencesChange = z
  .strictObject({
    open_labels: z
      .record(z.string(), z.enum(LEVELS))
      .optional()
      .describe("The labels to change, such as user or metadata.customer. The level bodies closes one."),
    embed_origins: z.array(origin).max(50).optional().describe("The whole list."),
    approvers: z.array(email).max(100).optional().describe("The whole list. Admins approve in any case."),
    expected: z
      .strictObject({ embed_origins: z.array(z.string()), approvers: z.array(z.string()) })
      .partial()
      .optional()
      .describe(EXPECTED_LISTS),
  })
  .refine(
    (change) => Object.keys(change).some((key) => key !== "expected"),
    "must have open_labels, embed_origins or approvers",
  );

export const audiences = z.object({
  open_labels: z.record(z.string(), z.enum(LEVELS)),
  embed_origins: z.array(z.string()),
  approvers: z.array(z.string()),
});

export type AudiencesChange = z.infer<typeof audiencesChange>;
export type Audiences = z.infer<typeof audiences>;

export function embedOriginsIn({ embedOrigins }: { embedOrigins: string }): string[] {
  return JSON.parse(embedOrigins) as string[];
}

/** The caller has checked that its viewer may know the project's settings. */
export async function audiencesOf(name: string, given?: Tx): Promise<Audiences> {
  const tx = given ?? (await database());
  const project = await findProject(tx, name);
  const approvers = await tx.user.findMany({
    where: { approves: { some: { projectName: name } } },
    orderBy: { email: "asc" },
  });
  return {
    open_labels: openLabelsIn(project.openLabels) as Audiences["open_labels"],
    embed_origins: embedOriginsIn(project),
    approvers: approvers.map((user) => user.email),
  };
}

export async function readAudiences(actor: Viewer, name: string): Promise<Audiences> {
  requireAdmin(actor);
  return audiencesOf(name);
}

/** The approvers who can decide some request now. Nobody asks for less than usage. */
export async function decidingApprovers(name: string): Promise<string[]> {
  const where = { disabledAt: null, approves: { some: { projectName: name } } };
  const deciding: string[] = [];
  for (const user of await (await database()).user.findMany({ where, orderBy: { email: "asc" } }))
    if (user.admin || reaches((await levelsOfUser(user.id)).get(name) ?? null, "usage")) deciding.push(user.email);
  return deciding;
}

function withChanges(open: OpenLabels, changes: Record<string, Level>): OpenLabels {
  for (const name of Object.keys(changes)) validate(labelName, name, `the label "${name.slice(0, 80)}"`);
  const opened = Object.entries({ ...open, ...changes }).filter(([, level]) => level !== "bodies");
  if (opened.length <= MAX_OPEN_LABELS) return Object.fromEntries(opened);
  throw new Refusal(400, "too_many_labels", `A project can open ${MAX_OPEN_LABELS} labels. Close some first.`);
}

function actsOf(project: string, { open_labels = {}, embed_origins, approvers }: AudiencesChange): Act[] {
  const listed = (action: string, list?: string[]): Act[] =>
    list === undefined ? [] : [{ action, project, detail: list.join(", ") || "none" }];
  return [
    ...Object.entries(open_labels).map(([subject, level]): Act =>
      level === "bodies"
        ? { action: "label.close", project, subject }
        : { action: "label.open", project, subject, detail: level },
    ),
    ...listed("project.embed", embed_origins),
    ...listed("project.approvers", approvers),
  ];
}

export async function setAudiences(actor: Viewer, name: string, change: AudiencesChange): Promise<Audiences> {
  requireAdmin(actor);
  const { open_labels, embed_origins, approvers, expected } = change;
  return changeAccess(
    actor,
    () => actsOf(name, change),
    async (tx) => {
      if (expected) requireUnchanged(await audiencesOf(name, tx), expected);
      const project = await findProject(tx, name);
      const data = {
        openLabels: open_labels && JSON.stringify(withChanges(openLabelsIn(project.openLabels), open_labels)),
        embedOrigins: embed_origins && JSON.stringify([...new Set(embed_origins)]),
      };
      await tx.project.update({ where: { name }, data });
      if (approvers !== undefined) await tx.approver.deleteMany({ where: { projectName: name } });
      for (const address of new Set(approvers))
        await tx.approver.create({ data: { projectName: name, userId: (await findUser(tx, address)).id } });
      if (approvers !== undefined) await retellDeciders(tx, name);
      return audiencesOf(name, tx);
    },
  );
}
