import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import path from "node:path";
import { expect, signIn, test } from "../support/browser";
import { consoleErrors, expectAccessible, feedMarker, pageOf, stepRow, supportRun } from "../support/explorer";

const FIXTURES = path.resolve("fixtures/evidence");
const AUDIT = "run-20261112T153618Z-1a0db3b6";
// Payloads that are no JSON or no UTF-8; control characters and a lone surrogate; NaN and the infinities.
const ODD_RUNS = ["run-20261113T025634Z-f3c62cbc", "run-20261113T081436Z-ff216b17", "run-20261113T150346Z-8f956d3b"];

test("an empty site takes an archive and offers samples, labelled as such", async ({ page, freshSite: site }) => {
  await signIn(page, await site.member("bodies"));
  await expect(page.getByRole("heading", { name: "No runs yet" })).toBeVisible();
  await expectAccessible(page);

  const chooser = page.getByLabel("Drop files").last();
  await chooser.setInputFiles({ name: "notes.txt", mimeType: "text/plain", buffer: Buffer.from("not an archive") });
  await expect(page.getByRole("dialog").getByRole("list", { name: "notes.txt" })).toContainText(
    "It is not a Claude Code",
  );
  await page.keyboard.press("Escape");

  await page.getByRole("button", { name: "Add sample runs" }).click();
  await expect(page.getByRole("row").filter({ hasText: "Sample" }).first()).toBeVisible();
  await expectAccessible(page);

  await page.getByRole("button", { name: "Import" }).click();
  const buffer = execFileSync("tar", ["-czf", "-", "-C", `${FIXTURES}/runs`, AUDIT]);
  await chooser.setInputFiles({ name: "run.tar.gz", mimeType: "application/gzip", buffer });
  await expect(page.getByRole("dialog").getByRole("listitem").filter({ hasText: AUDIT })).toContainText("Imported");
  await page.keyboard.press("Escape");
  await page.mouse.move(0, 0);
  await expect(page.getByRole("row").filter({ hasText: "audit-agent" })).not.toContainText("Sample");
});

test("a drop gives a result for each file and run, and an altered output is neither verified nor offered", async ({
  page,
  freshSite: site,
}) => {
  const index = JSON.parse(readFileSync(`${FIXTURES}/bad-outputs.json`, "utf8"));
  const [altered] = Object.keys(index).filter((id) => index[id].codes.join() === "output-changed");
  const broken = "run-20261113T165312Z-d10085fa";
  const folders = [`runs/${AUDIT}`, `bad-outputs/${altered}`, `broken/${broken}`];
  await signIn(page, await site.member("bodies"));
  await page.getByLabel("Drop files").setInputFiles([
    { name: "short.zip", mimeType: "application/zip", buffer: Buffer.from("PK") },
    {
      name: "runs.tar",
      mimeType: "application/x-tar",
      buffer: execFileSync("tar", ["-c", "-C", FIXTURES, ...folders]),
    },
  ]);

  const row = (text: string) => page.getByRole("dialog").getByRole("listitem").filter({ hasText: text });
  await expect(row("short.zip")).toContainText("cannot be unpacked");
  await expect(row(AUDIT)).toContainText("Imported");
  await expect(row(broken)).toContainText(/Does not verify.*chain is broken/);
  await expect(row(altered)).toContainText(/Outputs differ.*was changed/);
  await expect(page.getByText("No runs yet")).toHaveCount(0);
  await expectAccessible(page);

  await row(altered).getByRole("link").click();
  await expect(page.getByRole("listitem").filter({ hasText: /Changed$/ })).toHaveCount(1);
  await expect(
    page
      .getByRole("listitem")
      .filter({ hasText: /Changed$/ })
      .getByRole("link"),
  ).toHaveCount(0);
  await expect(page.getByText("Outputs differ")).toBeVisible();
  await expect(page.getByText("Verified", { exact: true })).toHaveCount(0);
});

test("a provrun run shows its inputs, access and parent, and its outputs download", async ({ page, site }) => {
  await site.ok(["import", `${FIXTURES}/runs`]);
  await signIn(page, await site.member("bodies"), pageOf(AUDIT));
  const summary = page.getByRole("region", { name: "Run summary" });
  await expect(summary).toContainText("The total is CANARY-answer-33.");
  await expect(summary.getByRole("button", { name: /CANARY-input-12\.csv/ })).toHaveText([/Staged/, /Granted/]);
  await expect(summary.locator('a[href$="run-20261112T102955Z-0ba190d9"]')).toBeVisible();
  await expectAccessible(page);

  const [download] = await Promise.all([
    page.waitForEvent("download"),
    summary.getByRole("link", { name: /tables/ }).click(),
  ]);
  expect(readFileSync(await download.path())).toEqual(
    readFileSync(`${FIXTURES}/runs/${AUDIT}/output/tables/CANARY-file-38.csv`),
  );
});

test("every step of a recorded run opens, however odd its content", async ({ page, site }) => {
  test.slow();
  await site.ok(["import", `${FIXTURES}/runs`]);
  const errors = consoleErrors(page);
  await signIn(page, await site.member("bodies"));
  const details = page.getByRole("region", { name: "Step details" });

  for (const id of ODD_RUNS) {
    await page.goto(site.url + pageOf(id, "?plumbing=1"));
    await expect(feedMarker(page)).toHaveText("Ended");
    await expect(page.getByRole("treeitem").first()).toBeVisible();
    for (const row of await page.getByRole("treeitem").all()) {
      await row.dispatchEvent("click");
      await expect(details.getByText("About this step")).toBeVisible();
      await expect(details.getByRole("status", { name: "Loading" })).toHaveCount(0);
    }
    await page.getByRole("tab", { name: "Transcript" }).click();
    const transcript = page.getByRole("region", { name: "Transcript" });
    const calls = transcript.getByRole("button", { name: /^\d+ (model|tool) call/ });
    await expect(transcript).toContainText("User");
    if ((await calls.getAttribute("aria-expanded")) === "false") await calls.click();
    await expect(transcript.locator("[aria-busy]")).toHaveAttribute("aria-busy", "false");
  }
  expect(errors).toEqual([]);
});

test("a broken run shows its problems, and opens its events only on request", async ({ page, site }) => {
  const id = "run-20261113T165312Z-d10085fa";
  await site.run(["import", `${FIXTURES}/broken/${id}`]);
  const member = await site.member("names");
  const { problems } = await member.run(id);
  await signIn(page, member, pageOf(id));

  await expect(page.getByRole("list", { name: "Problems" }).locator("code")).toHaveText(
    problems.map(({ code }) => code),
  );
  await expect(page.getByRole("treeitem")).toHaveCount(0);
  await expectAccessible(page);

  await page.getByRole("button", { name: "Open the events anyway" }).click();
  await expect(stepRow(page, /./).first()).toBeVisible();
  await expect(page.getByText("Unverified.")).toBeVisible();
});

test("a run that was changed since it was sealed opens on its problems, with none of its steps", async ({
  page,
  site,
}) => {
  const { id } = await (await site.writer()).append(...supportRun());
  await signIn(page, await site.member("usage"), pageOf(id));
  await expect(stepRow(page, "find_order")).toBeVisible();
  await expect(feedMarker(page)).toHaveText("Ended");

  await site.sql(
    `UPDATE "Part" SET "sealedAt" = 'never' WHERE "runKey" = (SELECT "key" FROM "Run" WHERE "id" = $1)`,
    id,
  );
  const html = await (await page.reload())?.text();
  await expect(page.getByRole("list", { name: "Problems" })).toContainText("seal-signature");
  expect(html).not.toContain("tool_called");
});

test("a run with no manifest says why it is not verified", async ({ page, site }) => {
  const broken: Record<string, { codes: string[] }> = JSON.parse(readFileSync(`${FIXTURES}/broken.json`, "utf8"));
  const [id] = Object.keys(broken).filter((name) => broken[name].codes.join() === "manifest-missing");
  await site.run(["import", `${FIXTURES}/broken/${id}`]);
  await signIn(page, await site.member("names"), pageOf(id));

  await expect(page.getByText("Not verified: its folder has no manifest.json")).toBeVisible();
  await expect(page.getByText("Verified", { exact: true })).toHaveCount(0);
});

test("a LangSmith step shows its attachments, which download whole", async ({ page, site }) => {
  const id = crypto.randomUUID();
  const picture = readFileSync("docs/images/list.png");
  const attachments = {
    screen: ["image/png", picture.toString("base64")],
    notes: ["text/plain", btoa("Paid in full")],
    scan: ["application/pdf", "AP8A/w=="],
  };
  const run = { id, trace_id: id, name: "read_scan", run_type: "tool", inputs: { page: 1 }, end_time: Date.now() };
  const headers = { "x-api-key": (await site.ingest()).token };
  await fetch(`${site.url}/langsmith/runs`, { method: "POST", headers, body: JSON.stringify({ ...run, attachments }) });
  await signIn(page, await site.member("bodies"), pageOf(id));
  await stepRow(page, "read_scan").click();

  const details = page.getByRole("region", { name: "Step details" });
  await expect(details).toContainText("Paid in full");
  await expect(details.getByRole("img", { name: "screen" })).not.toHaveJSProperty("naturalWidth", 0);
  await expectAccessible(page);
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    details.getByRole("button", { name: "Download scan" }).click(),
  ]);
  expect([download.suggestedFilename(), [...readFileSync(await download.path())]]).toEqual([
    "scan.pdf",
    [0, 255, 0, 255],
  ]);
});
