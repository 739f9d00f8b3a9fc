// Projects that mask, or that store less than bodies.
import { randomUUID } from "node:crypto";
import path from "node:path";
import { Client as LangSmith } from "langsmith";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { findRunFolders } from "@/lib/features/transfer/folder/find-runs";
import { Receiver } from "@/lib/features/transfer/receiver/receiver";
import { sendRuns } from "@/lib/features/transfer/sender/send-runs";
import { captures, replay } from "../support/captures";
import { runPath } from "../support/client";
import { ROOT, scratchDir } from "../support/command";
import { checkExport } from "../support/exports";
import { share } from "../support/links";
import { LocalSite } from "../support/local-site";
import { figuresOf, markedRun, repliesOn, scoreMarked } from "../support/marked-run";
import { must, Office, problemOf } from "../support/office";
import { Provrun } from "../support/provrun";
import { ask } from "../support/requests";
import { placesOf } from "../support/stored-bytes";
import { event, piece } from "../support/writer";

let site: LocalSite;
let admin: Office;
let publicKey: string;

beforeAll(async () => {
  site = await LocalSite.start();
  [admin, publicKey] = await Promise.all([Office.withToken(site), site.ok(["public-key"])]);
});
afterAll(() => site.close());

async function projectThat(keeping: object) {
  const project = await admin.add("project");
  await admin.admin("PATCH", `projects/${project}/keeping`, keeping);
  return project;
}

const storage = (action: string, body: object) => must(admin.send("POST", `/api/storage/${action}`, body));

test.each(["usage", "names"])(
  "a project that stores %s never holds a word, and still finds its end users and tags",
  async (store) => {
    const project = await admin.add("project");
    await site.ok(["project", "set", project, "--store", store]);
    await scoreMarked(await site.ingest(project), "cut", "quokka");
    await admin.record(markedRun("quokka"), project, "cut");
    const notes = `${runPath("cut", project)}/notes`;
    expect(await problemOf(admin.send("POST", notes, { text: "quokka" }))).toBe("409 bodies_not_kept");
    await must(admin.send("POST", notes, { text: "Seen", level: "usage" }));

    expect(await placesOf(site, "quokka")).toEqual([]);
    expect(await repliesOn(admin, "cut", project)).not.toContain("quokka");
    expect(await admin.run("cut", project)).toMatchObject({
      stored: store,
      status: "failed",
      steps: 3,
      tools: ["refund"],
      input_tokens: store === "usage" ? 9000 : null,
    });
    expect((await checkExport(admin, publicKey, "cut", project)).faults).toEqual([]);
    const hashes = await site.sql(`SELECT "value" FROM "Label" WHERE "project" = $1 AND "kind" LIKE '% hash'`, project);
    expect(hashes.length).toBeGreaterThan(1);
    for (const { value } of hashes) expect((await admin.json(`/api/runs?q=${value}`)).runs).toEqual([]);
    expect(await storage("count", { by: "tag", project, value: "quokka" })).toMatchObject({ runs: 1 });
    expect(await storage("delete", { by: "user", project, value: "quokka" })).toMatchObject({ runs: 1 });
  },
);

describe("masks", () => {
  test.each([
    ["cards", "4242 4242 4242 4242", "[card removed]"],
    ["emails", "ana.lima@example.com", "[email removed]"],
    ["phones", "+44 20 7946 0123", "[phone removed]"],
    ["patterns", "ACC-204816", "[text removed]"],
  ])("%s are in no reply and no stored byte", async (kind, marker, mark) => {
    const project = await projectThat(kind === "patterns" ? { patterns: [String.raw`ACC-\d+`] } : { masks: [kind] });
    const { id } = await admin.record(markedRun(marker), project);
    await scoreMarked(await site.ingest(project), id, marker);

    expect(await placesOf(site, marker)).toEqual([]);
    expect(await admin.run(id, project)).toMatchObject({ title: `about ${mark}`, steps: 3, input_tokens: 9000 });
    expect((await admin.json(`${runPath(id, project)}/scores`)).scores[0].comment).toBe(`since ${mark}`);
    expect((await checkExport(admin, publicKey, id, project)).faults).toEqual([]);
    expect(await storage("erase", { by: "tag", project, value: marker })).toMatchObject({ runs: 1 });
    expect(await storage("count", { by: "tag", project, value: marker })).toMatchObject({ runs: 1 });
    expect(await storage("delete", { by: "user", project, value: marker })).toMatchObject({ runs: 1 });
  });

  test("a card that is streamed a character at a time is never stored, and the answer is whole", async () => {
    const project = await projectThat({ masks: ["cards"] });
    const said = (card: string) =>
      `Thank you for waiting. I have charged ${card} as you asked, and the receipt will come by post within a week, together with the spare key that you ordered.`;
    const call = { span_id: "m", model: "small-1" };
    const writer = await admin.record([event("run_created"), event("step_started", call)], project);
    for (const character of said("5555 5555 5555 4444")) await writer.append(piece("m", character));
    await writer.append(event("model_called", call, { response: said("5555 5555 5555 4444") }), event("run_completed"));

    const pieces = (await admin.items(`${runPath(writer.id, project)}/feed?level=bodies`)).flatMap(
      ({ text }) => text ?? [],
    );
    expect(pieces.length).toBeGreaterThan(3);
    expect(pieces.join("")).toBe(said("[card removed]"));
    expect(await placesOf(site, "5555 5555")).toEqual([]);
  });

  test("an address is masked as an event's type, as a step's id, as a key, and under a key that is usually structure", async () => {
    const project = await projectThat({ masks: ["emails", "cards"] });
    const address = "numbat@example.com";
    const call = { span_id: address, model: "small-1" };
    const { id } = await admin.record(
      [
        event(`mail from ${address}`, { source: address, status: `sent to ${address}`, kind: [address] }),
        event("charged", { source: "4111111111111111", thread: address, trace_id: address, parent_run: address }),
        event("sent", { [address]: true, thread: "4111111111111111", runglass: { [address]: true } }),
        event("step_started", call),
        piece(address, "Hello, ".repeat(30)),
        event("tool_called", { span_id: "t", parent_span_id: address, tool: "send" }),
        event("model_called", call, { response: "Hello" }),
        event("span_recorded", { span_id: `ask ${address}` }),
        event("run_completed"),
      ],
      project,
    );
    for (const step of [address, `ask ${address}`]) {
      await must(admin.send("POST", `${runPath(id, project)}/notes`, { text: "Seen", step }));
      await share(admin, id, "bodies", { step }, project);
    }
    expect(await placesOf(site, "numbat", "4111111111111111")).toEqual([]);
    expect(await admin.run(id, project)).toMatchObject({ steps: 3, status: "completed" });
    const { notes } = await admin.json(`${runPath(id, project)}/notes`);
    for (const { step } of notes) expect(await admin.text(`${runPath(id, project)}/outline`)).toContain(step);
    const guess = { text: "Seen", step: address };
    const support = await site.member("names", { project });
    expect(await problemOf(support.send("POST", `${runPath(id, project)}/notes`, guess))).toBe("404 no_such_step");
  });

  test.each(["latin1", "utf16le"] as const)("an attached file of text in %s is masked", async (encoding) => {
    const project = await projectThat({ masks: ["emails"] });
    const apiKey = (await site.ingest(project)).token;
    const client = new LangSmith({ apiUrl: `${site.url}/langsmith`, apiKey, autoBatchTracing: false });
    const file = (address: string) =>
      Buffer.from(`${encoding === "latin1" ? "" : "\ufeff"}Zürich;${address}`, encoding);
    const id = randomUUID();
    const attachments = { customers: ["text/csv", file("bilby@example.com")] as [string, Uint8Array] };
    await client.createRun({ id, name: "read", run_type: "chain", inputs: {}, attachments });
    expect(await admin.text(`${runPath(id, project)}/events/1`)).toContain(file("[email removed]").toString("base64"));
  });

  test("masked end users, threads and tags stay apart", async () => {
    const project = await projectThat({ masks: ["emails"] });
    const runs = [];
    for (const user of ["a@example.com", "a@example.com", "b@example.com"])
      runs.push(await admin.run((await admin.record(markedRun(user), project)).id, project));
    expect(runs[0].user).toMatch(/^\[email removed\] [a-z]{8}$/);
    expect([new Set(runs.map(({ user }) => user)).size, new Set(runs.map(({ thread }) => thread)).size]).toEqual([
      2, 2,
    ]);
    expect(await storage("delete", { by: "tag", project, value: "a@example.com" })).toMatchObject({ runs: 2 });
  });

  test("a note, a request's reason and a link's label are masked, and a mention still reaches its colleague", async () => {
    const project = await projectThat({ masks: ["cards", "emails"] });
    const { id } = await admin.record(markedRun("plain"), project);
    const colleague = await site.member("names", { project });
    const notes = `${runPath(id, project)}/notes`;
    const text = `@${colleague.email}: potoroo@example.com paid with 4000 0566 5566 5556`;
    const note = await must(admin.send("POST", notes, { text, level: "names" }));
    expect(note.text).toBe(`@${colleague.email}: [email removed] paid with [card removed]`);
    expect((await colleague.json("/api/inbox")).unread).toBe(1);
    await must(admin.send("PATCH", `${notes}/${note.id}`, { text: "Ask @potoroo@example.com" }));
    await ask(colleague, id, { reason: "potoroo@example.com called" }, project);
    await share(admin, id, "names", { label: "For potoroo@example.com" }, project);
    expect(await placesOf(site, "potoroo", "4000 0566")).toEqual([]);
  });

  test("rules are tried on sample text, and a pattern that cannot be used is refused with the cause", async () => {
    const trial = { text: "ACC-1 of bo@example.com", masks: ["emails"], patterns: [String.raw`ACC-\d`] };
    expect(await admin.admin("POST", "masks", trial)).toEqual({ text: "[text removed] of [email removed]" });
    for (const pattern of ["(", "a*", String.raw`(a)\1`, "(?:a{30}){30}"])
      expect(await problemOf(admin.send("PATCH", "/api/admin/projects/default/keeping", { patterns: [pattern] }))).toBe(
        "400 bad_pattern",
      );
    expect((await site.run(["project", "set", "default", "--mask", "card"])).stderr).toMatch(/cards.*emails.*phones/);
  });
});

test.each([{ store: "usage" }, { masks: ["cards"] }])(
  "a project with %j refuses a provrun folder, and says why",
  async (keeping) => {
    const project = await projectThat(keeping);
    const folder = new Provrun(scratchDir()).answer("a kookaburra").end();
    expect(await sendRuns([folder.dir], new Receiver(project), "import")).toMatchObject([
      { result: "refused", reason: expect.stringContaining("byte for byte") },
    ]);
    expect(await placesOf(site, "kookaburra")).toEqual([]);
  },
);

test("every client's runs come to the same figures whole, masked, stored at usage, and erased", async () => {
  const all = captures().filter(({ name }) => !name.endsWith("unknown-agent"));
  const ids = all.flatMap(({ expected }) => expected.per_run.map(({ id }) => id));
  const cut = await projectThat({ store: "usage" });
  const send = async (project: string) => {
    for (const capture of all) await replay(site.url, (await site.ingest(project)).token as string, capture);
  };
  const figuresIn = async (project: string, runs = ids) => {
    const figures = [];
    for (const id of runs) figures.push(await figuresOf(admin, id, project));
    return figures;
  };
  const canariesStored = () => placesOf(site, ...new Set(all.flatMap(({ expected }) => expected.canaries)));
  await send(cut);
  expect(await canariesStored()).toEqual([]);

  const masked = await projectThat({ masks: ["cards", "emails", "phones"] });
  await Promise.all([send("default"), send(masked)]);
  const samples = await sendRuns(findRunFolders(path.join(ROOT, "samples")), new Receiver("default"), "import");
  for (let round = 0; round < 3; round++) await site.pass(20);
  const everyId = [...ids, ...samples.map(({ folder }) => folder)];
  const whole = await figuresIn("default", everyId);
  // Hashes are keyed by project, and the server's own times differ.
  const comparable = (runs: typeof whole) =>
    runs
      .slice(0, ids.length)
      .map(
        ({
          id,
          status,
          steps,
          agent,
          models,
          tools,
          input_tokens,
          output_tokens,
          cost_usd,
          flags,
          error_class,
          failed_step,
          other,
        }) => ({
          id,
          status,
          steps: steps[0],
          agent,
          models,
          tools,
          input_tokens,
          output_tokens,
          cost_usd,
          flags,
          error_class,
          failed_step,
          other,
        }),
      );
  // Proviras 2.1.1 names a tool that failed only in the reply that asked for it, which is not stored.
  const unnamed = (run: ReturnType<typeof comparable>[number]) =>
    run.id === "f65eef8f-d612-4ed1-aa54-a991778819e7" ? { ...run, tools: [], failed_step: "Tool call" } : run;
  expect.soft(comparable(await figuresIn(cut))).toEqual(comparable(whole).map(unnamed));
  expect.soft(comparable(await figuresIn(masked))).toEqual(comparable(whole));
  expect(await canariesStored()).not.toEqual([]);

  for (const project of ["default", masked]) await storage("erase", { by: "project", project });
  expect.soft(await figuresIn("default", everyId)).toEqual(whole);
  expect(await canariesStored()).toEqual([]);
  for (const { id } of whole.filter(({ evidence }) => evidence === "sealed"))
    expect((await checkExport(admin, publicKey, id)).faults, id).toEqual([]);
});
