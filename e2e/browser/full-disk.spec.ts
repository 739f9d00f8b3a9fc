import { execFileSync, spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { appendFileSync, renameSync, statSync } from "node:fs";
import path from "node:path";
import { test as base, expect, signIn, signInByForm } from "../support/browser";
import { scratchDir } from "../support/command";
import { POSTGRES_URL } from "../support/postgres";
import { PASSWORD, Site } from "../support/site";
import { until } from "../support/wait";
import { smallRun } from "../support/writer";

const test = base.extend<{ disk: string; small: Site }>({
  disk: async ({}, use) => {
    const folder = scratchDir();
    base.skip(POSTGRES_URL !== undefined, "PostgreSQL has a disk of its own.");
    base.skip(spawnSync("mount", ["-t", "tmpfs", "-o", "size=128m", "tmpfs", folder]).status !== 0, "It needs root.");
    await use(folder);
    // `site.sql` holds the file until its statements are garbage collected.
    execFileSync("umount", ["--lazy", folder]);
  },
  small: async ({ disk }, use) => {
    const site = await Site.start({ RUNGLASS_DATA: disk });
    await use(site);
    await site.close();
  },
});

const reserveIn = (disk: string) =>
  until(() => statSync(path.join(disk, "reserve"), { throwIfNoEntry: false })?.size === 64 * 2 ** 20, "the reserve");

/** As another program would. */
function fill(disk: string) {
  expect(() => appendFileSync(path.join(disk, "other"), Buffer.alloc(128 * 2 ** 20))).toThrow(/ENOSPC/);
}

async function send(site: Site, project: string, bytes: number) {
  const entries = smallRun({ prompt: randomBytes(bytes / 2).toString("hex") });
  return (await site.writer(undefined, project)).post({ from: 0, entries });
}

/** Sends ever smaller runs until none is taken, and gives the last refusal. */
async function sendUntilRefused(site: Site, project: string) {
  let reply: Response | undefined;
  for (const bytes of [1_000_000, 50_000, 2]) while ((reply = await send(site, project, bytes)).ok);
  return reply?.json();
}

test("on a full disk an admin signs in, reads the overview and deletes, and runs arrive again", async ({
  page,
  disk,
  small: site,
}) => {
  const admin = await site.member("bodies", { admin: true });
  await site.addProject("bulky");
  await site.grant(admin.email, "bulky", "bodies");
  await send(site, "default", 2);
  await admin.json("/api/overview");
  await reserveIn(disk);
  for (let count = 0; count < 10; count++) await send(site, "bulky", 1_000_000);
  fill(disk);
  expect(await sendUntilRefused(site, "bulky")).toMatchObject({ status: 503, code: "disk_full" });

  await signInByForm(page, admin, "/admin/storage");
  await expect(page.getByRole("main")).toContainText("The disk is nearly full");
  // Agents go on sending, and take whatever room the sign-in left.
  await sendUntilRefused(site, "bulky");
  await page.goto(`${site.url}/overview`);
  await expect(page.getByRole("main")).toContainText("The disk is full, so these figures leave out");
  await expect(page.getByRole("row", { name: /small-1/ })).toBeVisible();
  await page.goto(`${site.url}/overview?status=failed`);
  await expect(page.getByRole("main")).toContainText("No runs of this period are counted");
  expect(await (await admin.fetch("/api/overview/download?by=model")).json()).toMatchObject({ code: "disk_full" });

  await page.goto(`${site.url}/admin/storage`, { waitUntil: "networkidle" });
  await page.getByRole("combobox", { name: "What" }).selectOption("A whole project");
  await page.getByRole("combobox", { name: "Project" }).selectOption("bulky");
  await page.getByRole("button", { name: "Count", exact: true }).click();
  await page.getByRole("button", { name: "Delete", exact: true }).click();
  await page.getByLabel("Type the project's name").fill("bulky");
  await page.getByRole("button", { name: "Delete for good" }).click();
  await expect(page.getByRole("table", { name: "Disk use" }).locator("tbody tr")).toHaveText([/^default/]);

  expect((await send(site, "default", 1_000_000)).status).toBe(200);
  const overview = await admin.json("/api/overview");
  expect([overview.total.runs, overview.is_behind]).toEqual([2, undefined]);
});

test("the command deletes on a full disk, with the server stopped", async ({ disk, small: site }) => {
  await send(site, "default", 1_000_000);
  await reserveIn(disk);
  await site.stop();
  fill(disk);
  expect((await site.run(["doctor"])).stdout).toMatch(/FAIL +database +Its disk is full.*runglass delete/);
  await site.ok(["delete", "--whole-project", "default", "--yes"]);
  expect(await site.sql(`SELECT 1 FROM "Run"`)).toEqual([]);
});

test("with no reserve left, a sign-in and a deletion say that the disk is full", async ({
  page,
  disk,
  small: site,
}) => {
  const admin = await site.member("bodies", { admin: true });
  await signIn(page, admin);
  await reserveIn(disk);
  await send(site, "default", 1_000_000);
  fill(disk);
  // Deleting it would free its space for a moment, and the server might take that for a new one.
  renameSync(path.join(disk, "reserve"), path.join(disk, "taken"));
  await sendUntilRefused(site, "default");
  const deletion = await admin.send("POST", "/api/storage/delete", { by: "project", project: "default" });
  expect(await deletion.json()).toMatchObject({ status: 503, code: "disk_full" });

  await page.context().clearCookies();
  await page.goto(`${site.url}/sign-in`, { waitUntil: "networkidle" });
  await page.getByLabel("Email").fill(admin.email);
  await page.getByLabel("Password").fill(PASSWORD);
  await page.getByRole("button", { name: "Sign in", exact: true }).click();
  await expect(page.locator("form")).toContainText("The server's disk is full");
});
