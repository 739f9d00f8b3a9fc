import { appendFileSync } from "node:fs";
import path from "node:path";
import { expect, signIn, test } from "../support/browser";
import { consoleErrors, expectAccessible, secondsIn, stepRow } from "../support/explorer";
import { fileCase, filesIn, folderOf } from "../support/files";

const BAKERY = fileCase("claude-code/streamed-turns");
const COMPACTED = fileCase("claude-code/subagents-compaction");

test("a log that is dropped anywhere on the list shows its commands, edits and files", async ({ page, site }) => {
  const errors = consoleErrors(page);
  await site.addProject("dropped");
  await site.ok(["import", COMPACTED.input, "--project", "dropped"]);
  await Promise.all([
    page.waitForRequest("**/changes"),
    signIn(page, await site.member("bodies", { project: "dropped" })),
  ]);
  const client = await page.context().newCDPSession(page);
  for (const type of ["dragEnter", "dragOver", "drop"] as const)
    await client.send("Input.dispatchDragEvent", {
      type,
      x: 600,
      y: 500,
      data: { items: [], files: [BAKERY.input], dragOperationsMask: 1 },
    });
  await page.getByRole("log", { name: "Results" }).getByRole("link", { name: BAKERY.runs[0].id }).click();

  const details = page.getByRole("region", { name: "Step details" });
  await page.getByRole("button", { name: /price\.py.*1 change/ }).click();
  await expect(details.getByRole("figure")).toContainText("-int(x * 100)  # CANARY+round(x * 100)");
  await expectAccessible(page);
  await stepRow(page, "Bash").first().click();
  await expect(details).toContainText(/Commandpytest -q.*test_total failed/s);

  await page.goto(`${site.url}/p/dropped/runs/${COMPACTED.runs[0].id}?view=transcript`);
  await expect(page.getByRole("region", { name: "Transcript" })).toContainText("History compacted");
  expect(errors).toEqual([]);
});

test("a log with a damaged line, and an export with metrics, are said to be read in part", async ({ page, site }) => {
  await site.addProject("damaged");
  await signIn(page, await site.member("bodies", { project: "damaged" }));
  const [[name, log]] = filesIn(BAKERY.input);
  const [spans] = filesIn(fileCase("otlp/one-request").input).values();
  const withMetrics = `${JSON.stringify(JSON.parse(String(spans)))}\n{"resourceMetrics":[{}]}\n`;
  await page.getByLabel("Drop files").setInputFiles([
    {
      name: path.basename(name),
      mimeType: "",
      buffer: Buffer.from(String(log).split("\n").toSpliced(5, 0, "{damaged").join("\n")),
    },
    { name: "collector.jsonl", mimeType: "", buffer: Buffer.from(withMetrics) },
  ]);
  const row = (text: string) => page.getByRole("dialog").getByRole("listitem").filter({ hasText: text });
  await expect(row("At line 6")).toContainText(".jsonlNot all read");
  await expect(row("metrics were left out")).toContainText("collector.jsonlNot all read");
});

test("a tool for which a trajectory has one moment is given no duration", async ({ page, site }) => {
  await site.addProject("untimed");
  const tool_calls = [{ tool_call_id: "a", function_name: "list_files", arguments: {} }];
  const steps = [
    { source: "user", message: "Look", timestamp: secondsIn(0) },
    { source: "agent", tool_calls, observation: { results: [{ content: "a.txt" }] }, timestamp: secondsIn(2) },
  ];
  const trajectory = JSON.stringify({ schema_version: "ATIF-v1.4", session_id: "looked", steps });
  await site.ok(["import", folderOf([["trajectory.json", trajectory]]), "--project", "untimed"]);
  await signIn(page, await site.member("bodies", { project: "untimed" }), "/p/untimed/runs/looked?view=graph");
  const node = page.getByRole("group", { name: "Graph" }).getByRole("button", { name: "list_files" });
  await expect(node).toHaveText(/1×$/);
  await node.click();
  const details = page.getByRole("region", { name: "Step details" });
  await expect(details).toContainText("TimeNot recorded");
  await expect(details).not.toContainText("Began");
});

test("an open page shows each turn of a followed log", async ({ page, site }) => {
  await site.addProject("followed");
  const [name, log] =
    [...filesIn(COMPACTED.input)].find(([each]) => each.endsWith(`${COMPACTED.runs[0].id}.jsonl`)) ?? [];
  const lines = String(log).split(/(?<=\n)/);
  const folder = folderOf([[String(name), lines.slice(0, 4).join("")]]);
  const push = site.spawn(["push", folder, "--follow"], {
    env: { RUNGLASS_URL: site.url, RUNGLASS_KEY: (await site.ingest("followed")).token },
  });
  await expect.poll(() => push.stdout).toContain("/runs/");
  await signIn(page, await site.member("bodies", { project: "followed" }), new URL(push.stdout.trim()).pathname);
  await expect(stepRow(page, /^Turn/)).toHaveCount(1);
  appendFileSync(path.join(folder, String(name)), lines.slice(4).join(""));
  await expect(stepRow(page, /^Turn/)).toHaveCount(3);
  await push.stop();
});
