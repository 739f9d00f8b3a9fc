import { appendFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { contentOf, fileCase, filesIn, folderOf } from "../support/files";
import { Site } from "../support/site";
import { until } from "../support/wait";

test.each(["claude-code/streamed-turns", "codex/classic-turns"])(
  "a log that is written in half lines, across a restart of either end, equals its import: %s",
  async (name) => {
    const {
      input,
      runs: [{ id }],
    } = fileCase(name);
    const site = await Site.start();
    onTestFinished(() => site.close());
    await site.addProject("whole");
    await site.ok(["import", input, "--project", "whole"]);
    const [reader, whole] = [
      await site.member("bodies"),
      await contentOf(await site.member("bodies", { project: "whole" }), id, "whole"),
    ];

    const files = [...filesIn(input)];
    const [logName, log] = files.find(([each]) => each.endsWith(".jsonl"));
    const folder = folderOf([...files, [logName, ""]]);
    const env = { RUNGLASS_URL: site.url, RUNGLASS_KEY: (await site.ingest()).token };
    let push = site.spawn(["push", folder, "--follow"], { env });
    onTestFinished(async () => void (await push.stop("SIGKILL")));

    const size = Math.ceil(log.length / 60);
    for (let at = 0; at < 60; at++) {
      appendFileSync(path.join(folder, logName), log.subarray(at * size, (at + 1) * size));
      await sleep(30);
      if (at === 25) await until(() => push.stdout.includes(id)).then(() => site.stop("SIGKILL"));
      if (at === 30) await site.serve();
      if (at === 45) push = await push.stop("SIGKILL").then(() => site.spawn(["push", folder, "--follow"], { env }));
    }
    await until(async () => isDeepStrictEqual(await contentOf(reader, id), whole), "the same run", 20_000).catch(
      () => {},
    );
    expect(await contentOf(reader, id)).toEqual(whole);
  },
);

test("serve --runs follows a folder of logs", async () => {
  const {
    input,
    runs: [{ id }],
  } = fileCase("codex/classic-turns");
  const folder = folderOf([]);
  const site = await Site.start({}, ["--runs", folder]);
  onTestFinished(() => site.close());
  const reader = await site.member("bodies");
  folderOf(filesIn(input), folder);
  expect(await until(async () => (await reader.json("/api/runs?status=completed")).runs[0])).toMatchObject({
    id,
    source: "codex",
  });
});
