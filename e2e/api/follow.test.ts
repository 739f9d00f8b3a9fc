import { randomBytes } from "node:crypto";
import { appendFileSync, cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { MIB } from "@/lib/errors/limits";
import { runPath } from "../support/client";
import { Command, runglass, scratchDir, type Env } from "../support/command";
import { Provrun, recordOf } from "../support/provrun";
import { Site, type Member } from "../support/site";
import { until } from "../support/wait";
import { event } from "../support/writer";

let site: Site;
let engineer: Member;
let env: Env;
const scratch = scratchDir();
const servedRoot = path.join(scratch, "served");
const SERVE = ["--runs", servedRoot];

beforeAll(async () => {
  site = await Site.start({ RUNGLASS_STALL_SECONDS: "1" }, SERVE);
  engineer = await site.member("bodies");
  env = { RUNGLASS_URL: site.url, RUNGLASS_KEY: (await site.ingest()).token };
});
afterAll(async () => {
  await site.close();
  rmSync(scratch, { recursive: true, maxRetries: 3 });
});

const newRoot = () => path.join(scratch, randomBytes(4).toString("hex"));

function untilRun({ id }: { id: string }, expected: Record<string, unknown> = {}) {
  return until(
    async () => {
      const run = await (await engineer.fetch(runPath(id))).json();
      return run.id === id && Object.entries(expected).every(([key, value]) => run[key] === value);
    },
    `${id} to have ${JSON.stringify(expected)}`,
  );
}

async function expectStoredExactly(run: Provrun) {
  await untilRun(run, { evidence: "sealed" });
  expect(recordOf(await site.ok(["export", "default", run.id, "--out", newRoot()]))).toEqual(recordOf(run.dir));
}

describe.each(["serve --runs", "push --follow"])("%s", (way) => {
  const isPush = way.startsWith("push");
  const root = isPush ? newRoot() : servedRoot;
  let push: Command | undefined;
  const start = () => (isPush ? void (push = new Command(["push", root, "--follow"], { env })) : site.serve(SERVE));
  const kill = () => (isPush ? push?.stop("SIGKILL") : site.stop("SIGKILL"));
  /** A run that begins after a change arrives only once the follower has had its chance to see that change. */
  const letFollowerLook = async () => {
    for (let round = 0; round < 2; round++) await untilRun(new Provrun(root).end());
  };

  beforeAll(() => (isPush ? start() : undefined));
  afterAll(() => push?.stop());

  test("shows a run as it is written, waiting out half a line and half a manifest", async () => {
    const run = new Provrun(root);
    await untilRun(run, { evidence: "open" });
    const feed = await engineer.stream(`${runPath(run.id)}/feed?level=bodies`);

    const line = run.next("model_called", { model: "small-1" }, '{"response":"Hello"}');
    appendFileSync(run.events, line.slice(0, 50));
    await letFollowerLook();
    expect(feed.items).toHaveLength(1);
    appendFileSync(run.events, line.slice(50));
    await until(() => feed.items.some(({ text }) => text === "Hello"));

    run.output("report.bin", randomBytes(5 * MIB)).add("run_completed");
    writeFileSync(run.manifest, run.manifestBytes().subarray(0, 30));
    await untilRun(run, { status: "completed" });
    await letFollowerLook();
    expect((await engineer.run(run.id)).evidence).toBe("open");
    writeFileSync(run.manifest, run.manifestBytes());

    await feed.ended;
    expect(feed.items.map((item) => item.event ?? item.type).join(" ")).toBe(
      "run_created model_called text output_artifact_created run_completed done",
    );
    await expectStoredExactly(run);
    if (push) expect(push.stdout).toContain(`${site.url}/p/default/runs/${run.id}\n`);
  });

  test.each([
    ["is cut back", () => {}],
    ["has its last line replaced at once", (run: Provrun) => run.add("tool_called", { tool: "later" }).answer("More")],
  ])("reads a file again that %s, and tells its viewers", async (_what, goOn) => {
    const run = new Provrun(root).add("tool_called", { tool: "first" });
    await untilRun(run, { steps: 1 });
    const feed = await engineer.stream(`${runPath(run.id)}/feed?level=names`);
    run.takeBackLine();
    goOn(run);
    await feed.ended;
    expect(feed.items.at(-1)).toEqual({ type: "dropped", reason: "rewritten" });
    await expectStoredExactly(run.end());
    expect((await engineer.run(run.id)).tools).not.toContain("first");
  });

  test("notices an edit to an early line by the time it seals", async () => {
    const run = new Provrun(root).answer("One");
    await untilRun(run, { steps: 1 });
    writeFileSync(run.events, readFileSync(run.events, "utf8").replace("batch", "botch") + run.next("run_completed"));
    writeFileSync(run.manifest, run.manifestBytes());
    await untilRun(run, { evidence: "broken", agent: "botch" });
  });

  test("lets a killed run stall with no ending, and revives it", async () => {
    const run = new Provrun(root).answer("One");
    await untilRun(run, { status: "stalled", evidence: "open", ended_at: null });
    await expectStoredExactly(run.end());
  });

  test("goes on where it was after its own restart", async () => {
    const run = new Provrun(root).answer("One");
    await untilRun(run, { steps: 1 });
    const row = await site.sql(`SELECT "key" FROM "Run" WHERE "id" = $1`, run.id);
    await kill();
    run.answer("Two");
    await start();
    await untilRun(run, { steps: 2 });
    await expectStoredExactly(run.end());
    expect(await site.sql(`SELECT "key" FROM "Run" WHERE "id" = $1`, run.id)).toEqual(row);
  });
});

describe("push", () => {
  test("sends a root once, with no database of its own, and again changes nothing", async () => {
    const cwd = newRoot();
    const run = new Provrun(cwd).answer("Hello").output("a.txt", "kept").end();
    const address = `${site.url}/p/default/runs/${run.id}\n`;
    expect(await runglass(["push", "."], { env, cwd })).toMatchObject({ code: 0, stdout: address });
    const again = await runglass(["push", "."], { env, cwd });
    expect(again).toMatchObject({ code: 0, stdout: address, stderr: expect.stringContaining("1 unchanged") });
    expect(existsSync(path.join(cwd, ".runglass"))).toBe(false);
    await expectStoredExactly(run);
  });

  test("outlives a restart of the site, and ends with the one run that it follows", async () => {
    const run = new Provrun(newRoot());
    const push = new Command(["push", run.dir, "--follow"], { env });
    await untilRun(run);
    await site.stop("SIGKILL");
    run.answer("While it was down").end();
    await until(() => push.stderr.includes("will keep trying"));
    await site.serve(SERVE);
    expect(await push.exited).toBe(0);
    await expectStoredExactly(run);
  });

  test("runs a job, sends all that it wrote, and exits with its code", async () => {
    const [made, root] = [newRoot(), newRoot()];
    const [ended, killed] = [new Provrun(made).answer("Hello").end(), new Provrun(made).answer("Half")];
    const job = "fs.cpSync(process.argv[1], process.argv[2], { recursive: true }); process.exit(7)";
    const { code } = await runglass(["push", root, "--follow", "--", process.execPath, "-e", job, made, root], { env });
    expect(code).toBe(7);
    expect(await engineer.run(ended.id)).toMatchObject({ evidence: "sealed" });
    expect(await engineer.run(killed.id)).toMatchObject({ evidence: "open", steps: 1 });
    expect((await runglass(["push", root, "--", "no-such-program"], { env })).code).toBe(127);
  });

  test("is refused for a run that another source or another folder began", async () => {
    const own = await (await site.writer()).append(event("run_created"));
    const other = await runglass(["push", new Provrun(newRoot(), own.id).dir], { env });
    expect(other).toMatchObject({ code: 1, stderr: expect.stringContaining("another source") });

    const run = new Provrun(newRoot()).answer("Mine");
    await runglass(["push", run.dir], { env });
    const rival = await runglass(["push", new Provrun(newRoot(), run.id).answer("Theirs").end().dir], { env });
    expect(rival).toMatchObject({ code: 1, stderr: expect.stringContaining("another folder") });

    const moved = path.join(newRoot(), run.id);
    cpSync(run.end().dir, moved, { recursive: true });
    expect((await runglass(["push", moved], { env })).code).toBe(0);
  });

  test.each([
    [{ RUNGLASS_KEY: undefined }, "RUNGLASS_KEY must be an ingest key"],
    [{ RUNGLASS_KEY: "wrong" }, "not a valid ingest key"],
  ])("with a missing or wrong key (%#) says what is wrong", async (change, message) => {
    const { dir } = new Provrun(newRoot()).end();
    for (const args of [[], ["--follow"], ["--", process.execPath, "-v"]]) {
      const result = await runglass(["push", dir, ...args], { env: { ...env, ...change } });
      expect(result).toEqual({ code: 1, stdout: "", stderr: expect.stringContaining(message) });
    }
  });

  test("takes a second path for a wrong call, not for a command", async () => {
    expect((await runglass(["push", scratch, scratch], { env })).code).toBe(2);
  });

  test("cannot name a file outside the run's folder, or skip bytes", async () => {
    const batch = { writer: "0".repeat(64), from: 0, prev: null, lines: "", payloads: [], files: [], whole: false };
    const append = async (change: object) =>
      (await (await site.ingest()).send("POST", "/api/ingest/evidence/guarded/append", { ...batch, ...change })).status;
    expect(await append({ files: [{ path: "output/../../x", offset: 0, bytes: "" }] })).toBe(400);
    expect(await append({ files: [{ path: "output/x", offset: 256 * MIB, bytes: "AA==" }] })).toBe(413);
    expect(await append({ from: 10 })).toBe(409);
    expect((await engineer.fetch(runPath("guarded"))).status).toBe(404);
  });
});

test("a new run does not wait behind 10,000 old ones", async () => {
  const root = newRoot();
  mkdirSync(root);
  for (let count = 0; count < 10_000; count++) new Provrun(root, `old-${count}`).end();
  const push = new Command(["push", root, "--follow"], { env });
  try {
    await until(() => push.stdout.includes("old-"));
    const run = new Provrun(root, "a-new-run").answer("Live");
    await untilRun(run, { steps: 1 });
    await untilRun(run.end(), { evidence: "sealed" });
    expect(push.stdout.split("\n").length).toBeLessThan(10_000);
  } finally {
    await push.stop();
  }
});
