import { spawn } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { runPath } from "../support/client";
import { ROOT } from "../support/command";
import { Site, type Member } from "../support/site";
import { until } from "../support/wait";
import { event, piece, type RunWriter } from "../support/writer";

let site: Site;
let engineer: Member;

beforeAll(async () => {
  site = await Site.start();
  engineer = await site.member("bodies");
});
afterAll(() => site.close());

function entryAt(index: number) {
  const span_id = `s${Math.floor(index / 2)}`;
  return index % 2 === 0
    ? piece(span_id, "an")
    : event("model_called", { span_id, input_tokens: 1 }, { response: `answer ${span_id}` });
}

/** Appends until the server is gone. It goes on from the last acknowledgement, so a lost entry would be refused as a gap. */
async function appendUntilKilled(writer: RunWriter) {
  for (;;) {
    const entries = Array.from({ length: 6 }, (_, offset) => entryAt(writer.sent + offset));
    const reply = await writer
      .post({ from: writer.sent, entries })
      .then((response) => response.json())
      .catch(() => null);
    if (reply === null) return;
    expect(reply).toEqual({ next: writer.sent + entries.length });
    writer.sent = reply.next;
  }
}

test("twenty kills in the middle of appends lose nothing that was acknowledged", async () => {
  const writers = await Promise.all([site.writer(), site.writer(), site.writer()]);
  for (let round = 0; round < 20; round++) {
    const before = writers.map(({ sent }) => sent);
    const appending = Promise.all(writers.map(appendUntilKilled));
    await Promise.race([appending, until(() => writers.every(({ sent }, index) => sent > before[index]))]);
    await sleep((round * 7) % 40);
    await site.stop("SIGKILL");
    await appending;
    await site.serve();
  }

  for (const writer of writers) {
    const { next } = await (await writer.post({ from: writer.sent, entries: [] })).json();
    expect(next).toBeGreaterThanOrEqual(writer.sent);
    writer.sent = next;
    await writer.append(event("run_completed"));

    const answers = Array.from({ length: next / 2 }, (_, index) => `answer s${index}`);
    const textOf = async (path: string) =>
      (await engineer.items(`${runPath(writer.id)}/${path}`)).flatMap((item) => item.text ?? []);
    expect(await textOf("replay")).toEqual(answers);
    expect((await textOf("feed?level=bodies")).join("")).toBe(answers.join(""));
    expect(await engineer.run(writer.id)).toMatchObject({ steps: next / 2, input_tokens: next / 2 });
  }
});

test("SIGTERM tells open streams why they end, and the feed resumes after a restart", async () => {
  const writer = await (await site.writer()).append(event("run_created"));
  const feed = `${runPath(writer.id)}/feed?level=bodies`;
  const stream = await engineer.stream(feed);
  await until(() => stream.items.length === 1);

  expect(await site.stop()).toBe(0);
  await stream.ended;
  expect(stream.items.at(-1)).toEqual({ type: "dropped", reason: "shutdown" });

  await site.serve();
  await writer.append(event("run_completed"));
  expect((await engineer.items(`${feed}&after=1`)).map(({ n }) => n)).toEqual([2, 3]);
});

test("under npm start, the server stops with the shell that npm signals", async () => {
  const own = await Site.create({ npm_lifecycle_event: "start", npm_package_name: "runglass" });
  onTestFinished(() => own.close());
  // The second command keeps any shell from handing its process over to the first.
  const shell = spawn("sh", ["-c", '"$0" bin/runglass.js serve; :', process.execPath], {
    cwd: ROOT,
    env: { PATH: process.env.PATH, ...own.env } as NodeJS.ProcessEnv,
    stdio: "ignore",
  });
  const isUp = () =>
    own.anonymous.fetch("/api/health").then(
      ({ ok }) => ok,
      () => false,
    );
  await until(isUp, "the server to be ready");
  shell.kill("SIGTERM");
  await until(async () => !(await isUp()), "the server to stop");
});
