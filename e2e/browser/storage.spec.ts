import AxeBuilder from "@axe-core/playwright";
import { expect, signIn, test } from "../support/browser";
import { runPath } from "../support/client";
import { event, smallRun } from "../support/writer";

test("an admin sees disk use, is warned before retention deletes, and deletes after a count", async ({
  page,
  freshSite: site,
}) => {
  const admin = await site.member("bodies", { admin: true });
  await site.addProject("billing");
  for (const [id, user, project] of [
    ["a", "customer-17"],
    ["b", "customer-17"],
    ["c", "customer-18"],
    ["d", "customer-17", "billing"],
  ])
    await (await site.writer(id, project)).append(event("run_created", { runglass: { user } }), ...smallRun().slice(1));
  await site.sql(`UPDATE "Run" SET "heardAt" = 0 WHERE "id" = 'd'`);
  await signIn(page, admin, "/admin/storage");
  const rowOf = (project: string) => page.getByRole("row", { name: new RegExp(`^${project} `) });
  await expect(rowOf("default")).toHaveText(/^default3[\d.]+ kBFor ever/);

  await page.getByRole("button", { name: "Retention of billing" }).click();
  await page.getByLabel("Days to keep a run").fill("30");
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByRole("dialog")).toContainText("1 run will be deleted");
  await page.getByRole("button", { name: "Save and delete" }).click();
  await expect(rowOf("billing")).toContainText("30 days");

  await page.getByRole("textbox", { name: "End user" }).fill("customer-17");
  await page.getByRole("button", { name: "Count", exact: true }).click();
  await expect(page.getByRole("note")).toContainText(/Found 2 runs of the end user.*Not searched.*billing/);
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
  await page.getByRole("button", { name: "Delete", exact: true }).click();
  expect((await admin.fetch(runPath("a"))).status).toBe(200);
  await page.getByRole("button", { name: "Delete for good" }).click();
  await expect(page.getByRole("note")).toContainText("Deleted 2 runs");
  await expect(rowOf("default").getByRole("cell").nth(1)).toHaveText("1");

  await page.getByRole("combobox", { name: "What" }).selectOption("A whole project");
  await page.getByRole("combobox", { name: "Project" }).selectOption("billing");
  await page.getByRole("button", { name: "Count", exact: true }).click();
  await expect(page.getByRole("note")).toContainText("The project goes too");
  await page.getByRole("button", { name: "Delete", exact: true }).click();
  await page.getByLabel("Type the project's name").fill("default");
  await page.getByRole("button", { name: "Delete for good" }).click();
  await expect(page.getByRole("dialog")).toContainText("not the project's name");
  await page.getByLabel("Type the project's name").fill("billing");
  await page.getByRole("button", { name: "Delete for good" }).click();
  await expect(rowOf("billing")).toHaveCount(0);

  await page.goto(`${site.url}/admin/audit`);
  await expect(page.getByRole("row", { name: /Deleted runs.*2 runs of one end user/ })).toBeVisible();
});

test("the saved views that name an end user can be deleted once no run does", async ({ page, site }) => {
  const admin = await site.member("bodies", { admin: true });
  for (const user of ["departed", "staying"])
    await admin.send("POST", "/api/views", { project: "default", name: user, filter: { user } });
  await signIn(page, admin, "/admin/storage");
  await page.getByRole("textbox", { name: "End user" }).fill("departed");
  await page.getByRole("button", { name: "Count", exact: true }).click();
  await page.getByRole("button", { name: "Delete saved views that name them" }).click();
  await page.getByRole("button", { name: "Delete for good" }).click();
  await expect(page.getByRole("dialog")).toContainText("are deleted");
  expect((await admin.text("/api/views")).match(/"name":"(departed|staying)"/g)).toEqual(['"name":"staying"']);
});

test("an end user's related runs are offered once no run names them", async ({ page, site }) => {
  const admin = await site.member("bodies", { admin: true });
  const parent = await (await site.writer()).append(event("run_created", { runglass: { user: "expired" } }));
  const child = await (await site.writer()).append(event("run_created", { parent_run: parent.id }));
  await admin.send("POST", "/api/storage/delete", { by: "run", project: "default", value: parent.id });
  await signIn(page, admin, "/admin/storage");
  await page.getByRole("textbox", { name: "End user" }).fill("expired");
  await page.getByRole("button", { name: "Count", exact: true }).click();
  await page.getByRole("checkbox", { name: "Also take 1 related run" }).check();
  await page.getByRole("button", { name: "Delete", exact: true }).click();
  await page.getByRole("button", { name: "Delete for good" }).click();
  await expect(page.getByText("Deleted 1 run")).toBeVisible();
  expect((await admin.fetch(runPath(child.id))).status).toBe(404);
});

test("the count and the last question both say how many kept runs would go", async ({ page, freshSite: site }) => {
  const admin = await site.member("bodies", { admin: true });
  for (const id of ["a", "b", "c"])
    await (
      await site.writer(id)
    ).append(event("run_created", { runglass: { user: id === "c" ? "other" : "customer-17" } }));
  for (const id of ["b", "c"]) await admin.send("PUT", `${runPath(id)}/keep`);
  await signIn(page, admin, "/admin/storage");
  await page.getByRole("textbox", { name: "End user" }).fill("customer-17");
  await page.getByRole("button", { name: "Count", exact: true }).click();
  await expect(page.getByRole("note")).toContainText(/Found 2 runs.*That includes 1 run that an admin chose to keep/);
  await page.getByRole("button", { name: "Delete", exact: true }).click();
  await expect(page.getByRole("dialog")).toContainText("That includes 1 run that an admin chose to keep.");
});

for (const from of ["/admin/storage", "/p/own/privacy"]) {
  test(`an admin who deletes a project of their own from ${from} is told so`, async ({ page, freshSite: site }) => {
    const admin = await site.member("bodies", { admin: true });
    await site.addProject("own");
    await site.grant(admin.email, "own", "bodies");
    await (await site.writer("a", "own")).append(event("run_created"));
    await signIn(page, admin, from);
    await page.waitForResponse(/access/);
    await page.getByRole("combobox", { name: "What" }).selectOption("A whole project");
    if (from === "/admin/storage") await page.getByRole("combobox", { name: "Project" }).selectOption("own");
    await page.getByRole("button", { name: "Count", exact: true }).click();
    await page.getByRole("button", { name: "Delete", exact: true }).click();
    await page.getByLabel("Type the project's name").fill("own");
    await page.getByRole("button", { name: "Delete for good" }).click();

    await expect(page.getByRole("table", { name: "Disk use" }).locator("tbody tr")).toHaveText([/^default/]);
    const notice = page.getByText("Deleted 1 run in own, and the project with its keys and grants.");
    await expect(notice).toBeInViewport();
    await page.getByRole("link", { name: "Audit" }).click();
    await page.waitForURL(/audit/);
    await page.goBack();
    await expect(page.getByRole("table", { name: "Disk use" })).toBeVisible();
    await expect(notice).toHaveCount(0);
  });
}
