// Two runs full of markers, and everyone who might ask for them.
import { readdirSync } from "node:fs";
import path from "node:path";
import { LEVELS, type Level } from "@/lib/levels/level";
import type { RunOutline } from "@/lib/reader/step-view";
import { Recorder } from "@/scripts/samples/recorder";
import { Client, runPath } from "../support/client";
import { EmbeddedLink, share, SHOP } from "../support/links";
import { must, Office } from "../support/office";
import { approve, ask, endIn } from "../support/requests";
import type { Site } from "../support/site";
import { event, piece } from "../support/writer";

export interface Caller {
  name: string;
  kind: "nobody" | "user" | "link" | "key";
  /** In the project of the marked runs, or for a link on its run. */
  level: Level | null;
  admin?: boolean;
  run?: string;
  /** The run on which an approved request gives bodies. */
  raisedOn?: string;
  /** A link that reads its run's conversation, and nothing else. */
  isConversation?: boolean;
  /** Each credential that the caller has. */
  clients: Client[];
}

export const MARKERS = { bodies: "CANARYBODY", usage: "7654321" };

/** A step's id that is content. */
export const HIDDEN_STEP = `needle ${MARKERS.bodies}`;

/** Both runs have a tool whose name says which run it is. */
export function nameMarker(run: string) {
  return run === TRACED ? "canary_traced" : "canary_imported";
}

const TRACED = "traced-0001";

function tracedRun() {
  const secret = `needle ${MARKERS.bodies}`;
  const runglass = {
    title: secret,
    thread_id: secret,
    user: `${MARKERS.bodies}@example.com`,
    tags: [MARKERS.bodies],
    metadata: { secret },
  };
  const model = { span_id: "m", model: "gpt-4o-mini" };
  return [
    event("run_created", { agent: "support", runglass, note: MARKERS.bodies }),
    event("step_started", model, { request: secret }),
    piece("m", secret),
    event(
      "model_called",
      { ...model, input_tokens: Number(MARKERS.usage), output_tokens: 0 },
      { request: secret, response: secret },
    ),
    event("step_failed", { span_id: "t", tool: nameMarker(TRACED), error: secret }, { args: { secret } }),
    event("span_recorded", { span_id: HIDDEN_STEP, name: `ask about the ${secret}`, attributes: { secret } }),
    event("run_failed", { error: `TimeoutError: ${secret}` }),
  ];
}

async function importFolder(site: Site) {
  const secret = `needle ${MARKERS.bodies}`;
  const root = path.join(site.dataDir, "folders");
  const run = new Recorder({
    startedAt: "2026-10-05T09:12:40Z",
    agent: "support",
    model: "gpt-5",
    instructions: secret,
    prompt: secret,
  });
  run.turn(10, secret, [{ tool: nameMarker("imported"), args: { secret }, ms: 5, error: secret }]);
  run.finish(10, secret);
  run.save(root);
  await site.ok(["import", root]);
  return readdirSync(root).join();
}

/** Notes at each level that mention everyone, and scores with a marker in each field. */
async function annotate(
  site: Site,
  office: Office,
  key: Client,
  runs: string[],
  people: (Caller & { email: string })[],
) {
  const mentions = [office, ...people].map(({ email }) => `@${email}`).join(" ");
  const colleague = people.find(({ level }) => level === "bodies")?.clients[0] as Client;
  for (const run of runs) {
    const write = (author: Client, note: object) => must(author.send("POST", `${runPath(run)}/notes`, note));
    const { id } = await write(office, { text: `${nameMarker(run)} ${mentions}`, level: "names" });
    await write(office, { text: `${MARKERS.usage} ${mentions}`, level: "usage" });
    await write(office, { text: `${MARKERS.bodies} ${mentions}` });
    await write(colleague, { text: `${MARKERS.bodies} ${mentions}`, reply_to: id });
    // Not every run has such a step, and a note is taken only on one that it has.
    const onStep = await write(office, { text: "On a step whose id is content", level: "names" });
    await site.sql(`UPDATE "Note" SET "step" = $1 WHERE "id" = $2`, HIDDEN_STEP, onStep.id);
    for (const score of [
      { name: `n${MARKERS.usage}`, value: Number(MARKERS.usage), comment: MARKERS.bodies },
      { name: "tone", value: MARKERS.bodies, step: HIDDEN_STEP },
    ])
      await must(key.send("POST", `/api/ingest/runs/${run}/scores`, score));
  }
}

export async function buildWorld(site: Site) {
  const office = await Office.open(site);
  const key = await office.key();
  await office.record(tracedRun(), "default", TRACED);
  const runs = [TRACED, await importFolder(site)];

  async function user(name: string, level: Level | null, project?: string): Promise<Caller & { email: string }> {
    const session = await office.person(level, { project });
    return {
      name,
      kind: "user",
      level: project ? null : level,
      email: session.email,
      clients: [session, await session.newToken()],
    };
  }
  const members = await Promise.all(LEVELS.map((level) => user(`a member at ${level}`, level)));
  const outsider = await user("a member of another project", "bodies", await office.add("project"));
  const admin = await user("an admin with no grant", null);
  await office.admin("PATCH", `users/${admin.email}`, { admin: true });

  const disabled = await user("a disabled user", "bodies");
  const orphan = await share(disabled.clients[0] as Client, TRACED, "bodies");
  await office.admin("PATCH", `users/${disabled.email}`, { disabled: true });
  const links = runs.flatMap((run) =>
    LEVELS.map(async (level): Promise<Caller> => ({
      name: `a link to ${run} at ${level}`,
      kind: "link",
      level,
      run,
      clients: [await share(office, run, level, { step: HIDDEN_STEP })],
    })),
  );

  const [approved, expired] = [
    await user("someone whose request was approved", "names"),
    await user("someone whose approval has run out", "names"),
  ];
  await approve(office, await ask(approved.clients[0] as Client, TRACED));
  await endIn(site, await approve(office, await ask(expired.clients[0] as Client, TRACED)), -1);
  await office.admin("PATCH", "projects/default/audiences", { embed_origins: [SHOP] });
  const embedded = new EmbeddedLink(site.url, (await share(office, TRACED, "names")).link);
  const conversation = await share(office, TRACED, "bodies", { view: "conversation" });

  const callers: Caller[] = [
    { name: "an admin at bodies", kind: "user", level: "bodies", admin: true, clients: [office] },
    ...members,
    ...(await Promise.all(links)),
    { ...approved, raisedOn: TRACED },
    expired,
    { name: "an embedded link", kind: "link", level: "names", run: TRACED, clients: [embedded] },
    {
      name: "a conversation link",
      kind: "link",
      level: null,
      run: TRACED,
      isConversation: true,
      clients: [conversation],
    },
    outsider,
    { ...admin, admin: true },
    { name: "an ingest key", kind: "key", level: null, clients: [key] },
    { name: "someone signed out", kind: "nobody", level: null, clients: [new Client(site.url)] },
    { ...disabled, kind: "nobody", level: null },
    { name: "a disabled user's link", kind: "nobody", level: null, clients: [orphan] },
  ];
  await annotate(site, office, key, runs, [...members, outsider, admin]);
  const markedSteps = new Map<string, string>();
  for (const run of runs) {
    const { steps }: RunOutline = await office.json(`${runPath(run)}/outline?level=names`);
    markedSteps.set(run, steps.find(({ name }) => name === nameMarker(run))?.id ?? "none");
  }
  const { problem, thread } = await office.run(TRACED);
  return {
    office,
    runs,
    problem: problem as string,
    thread: thread as string,
    callers,
    outsider,
    stepIn: (run: string) => markedSteps.get(run),
  };
}

export type World = Awaited<ReturnType<typeof buildWorld>>;
