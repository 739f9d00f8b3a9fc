import { devices, type Page } from "@playwright/test";
import getPort from "get-port";
import { expect, signIn, test } from "../support/browser";
import { consoleErrors, expectAccessible, pageOf, stepRow, supportRun } from "../support/explorer";
import { share } from "../support/links";
import { NGINX, startNginx } from "../support/nginx";
import { must, Office, setupLinkOf } from "../support/office";
import { PASSWORD, Site } from "../support/site";
import { event } from "../support/writer";

const button = (page: Page, name: string | RegExp) => page.getByRole("button", { name, exact: true });
const details = (page: Page) => page.getByRole("region", { name: "Step details" });

async function openSection(page: Page, name: string) {
  await page.getByRole("navigation", { name: "Admin" }).getByRole("link", { name }).click();
  await expect(page.getByRole("heading", { level: 1 })).toContainText(new RegExp(name, "i"));
}

async function createLink(page: Page) {
  await button(page, "Create link").click();
  return page.getByRole("textbox", { name: "Share link" }).inputValue();
}

test("set up, invite, grant, view, share, open signed out on a phone, revoke", async ({
  page: admin,
  browser,
  freshSite: site,
}) => {
  test.slow();
  const live = supportRun("CANARY").slice(0, -1);
  const writer = await (await site.writer()).append(...live);
  const errors = consoleErrors(admin);

  await admin.goto(await setupLinkOf(site), { waitUntil: "networkidle" });
  await admin.getByLabel("Email").fill("admin@example.com");
  await admin.getByLabel("Password").fill(PASSWORD);
  await button(admin, "Create account").click();
  await admin.getByRole("link", { name: "Admin", exact: true }).click();

  await openSection(admin, "Teams");
  await button(admin, "New team").click();
  await admin.getByLabel("Name").fill("Finance");
  await button(admin, "Create team").click();
  await expect(admin.getByRole("region", { name: "Finance" })).toBeVisible();

  await openSection(admin, "People");
  await button(admin, "Invite").click();
  await admin.getByLabel("Email addresses").fill("Accounts <accounts@example.com>; controller@example.com");
  await admin.getByRole("dialog").getByLabel("Team").selectOption("Finance");
  await button(admin, "Create invitations").click();
  const invitation = await admin
    .getByText(/\/join\?token=/)
    .first()
    .innerText();
  await admin.mouse.click(5, 5);
  await button(admin, "Done").click();

  const member = await browser.newPage();
  await member.goto(invitation, { waitUntil: "networkidle" });
  await member.getByLabel("Password").fill(PASSWORD);
  await button(member, "Create account").click();
  await expect(member.getByRole("heading", { name: "You have no access yet" })).toBeVisible();

  await openSection(admin, "Access");
  await button(admin, /^Team Finance in default/).click();
  await admin.getByRole("radio", { name: /^Usage/ }).check();
  await admin.getByLabel("Expires").selectOption("In 30 days");
  await button(admin, "Save").click();
  await button(admin, /^accounts@example.com in default: Usage via Finance until/).click();
  await expect(admin.getByText("The team Finance gives usage.")).toBeVisible();

  await member.goto(site.url + pageOf(writer.id));
  await stepRow(member, "find_order").click();
  await expect(details(member)).toContainText("hidden at the usage level");
  await expect(member).toHaveURL(/step=find/);
  await button(member, "Share").click();
  const [level, preview] = [
    member.getByRole("dialog").getByLabel("Level"),
    member.getByRole("region", { name: "Preview" }),
  ];
  await expect(level.getByRole("option", { name: "Bodies" })).toBeDisabled();
  await expect(preview).toContainText("4,000 in");
  await level.selectOption("Names");
  await expect(preview).toContainText("find_order");
  await expect(preview).not.toContainText("4,000");
  const link = await createLink(member);

  const visitor = await browser.newPage(devices["Pixel 7"]);
  const visitorErrors = consoleErrors(visitor);
  await visitor.goto(link);
  await expect(visitor.getByText("Shared by accounts@example.com until")).toBeVisible();
  await expect(details(visitor)).toContainText("find_order");
  await expect(details(visitor)).toContainText("hidden at the names level");
  await expect(visitor.locator('a[href]:not([href^="#"])')).toHaveCount(0);
  await writer.append(event("run_completed"));
  await expect(visitor.getByRole("list", { name: "About the run" })).toContainText("Completed");
  expect(await visitor.content()).not.toContain("CANARY");
  expect([...errors, ...visitorErrors]).toEqual([]);

  await button(member, "Revoke").click();
  await expect(visitor.getByText("This link was revoked")).toBeVisible();
  await expect(visitor.getByText("find_order")).toHaveCount(0);
  await visitor.reload();
  await expect(visitor.getByRole("heading", { name: "This link was revoked" })).toBeVisible();

  await admin.goto(`${site.url}/admin/audit?person=accounts`);
  await expect(admin.getByRole("row").nth(1)).toContainText("Revoked a link");
  await Promise.all([member.close(), visitor.close()]);
});

test("the admin, account and share pages are accessible, and keep to the content security policy", async ({
  page,
  freshSite: site,
}) => {
  test.slow();
  const office = await Office.open(site);
  const { id } = await office.record(supportRun());
  await office.person("usage", { team: await office.add("team") });
  const { url } = (await share(office, id, "bodies")).link;
  const errors = consoleErrors(page);
  await signIn(page, office);

  for (const [path, opener, shown] of [
    ["/admin/people", "Invite", "Email addresses"],
    ["/admin/teams", null, "1 member"],
    ["/admin/access", /^Team \S+ in default/, "Direct grant"],
    ["/admin/projects", "Settings of default", "Highest level for links"],
    ["/admin/keys", null, "Last used"],
    ["/admin/links", null, "Shared by"],
    ["/admin/audit", null, "Shared a run"],
    ["/account", null, "Personal tokens"],
    [pageOf(id), "Share", "Full preview"],
    [pageOf(id), "Who can read this run", "A direct grant gives usage."],
    [new URL(url).pathname, null, "find_order"],
  ] as const) {
    await page.goto(site.url + path);
    await expect(async () => {
      if (opener !== null && !(await page.getByRole("dialog").isVisible())) await button(page, opener).click();
      await expect(page.getByText(shown, { exact: opener !== null }).first()).toBeVisible({ timeout: 3000 });
    }).toPass();
    await expectAccessible(page);
  }
  expect(errors).toEqual([]);
});

test("the policy stops markup that reached a page from running or loading anything", async ({ page, site }) => {
  await page.goto(`${site.url}/sign-in`);
  const blocked = await page.evaluate(
    () =>
      new Promise((resolve) => {
        const directives: string[] = [];
        document.addEventListener(
          "securitypolicyviolation",
          ({ effectiveDirective }) => directives.push(effectiveDirective) === 2 && resolve(directives.sort()),
        );
        document.body.insertAdjacentHTML(
          "beforeend",
          `<img src="http://localhost:${location.port}/icon.svg" onerror="document.title = 'ran'">`,
        );
      }),
  );
  expect(blocked).toEqual(["img-src", "script-src-attr"]);
  await expect(page).toHaveTitle(/Sign in/);
});

test("a person makes and revokes a token, and signs out everywhere", async ({ page, site }) => {
  await signIn(page, await site.member("names"), "/account");
  await page.waitForLoadState("networkidle");
  await button(page, "New token").click();
  await page.getByLabel("Name").fill("Notebook");
  await page.mouse.click(2, 2);
  await page.getByLabel("Expires").selectOption("On a day…");
  await page.getByLabel("Last day").fill("2020-01-01");
  await expect(page.locator("input:out-of-range")).toHaveValue("2020-01-01");
  await page.getByLabel("Expires").selectOption("Never");
  await button(page, "Create token").click();
  const headers = { authorization: `Bearer ${await page.getByText(/^rgp_/).innerText()}` };
  await button(page, "Done").click();
  expect((await site.anonymous.fetch("/api/runs", { headers })).status).toBe(200);

  await button(page, "Revoke Notebook").press("Enter");
  await button(page, "Revoke").press("Enter");
  await expect(page.getByText("Notebook")).toHaveCount(0);
  await expect(page.getByRole("row").getByRole("button", { name: /^Revoke/ })).toBeFocused();
  expect((await site.anonymous.fetch("/api/runs", { headers })).status).toBe(401);

  await button(page, "Sign out everywhere").click();
  await page.getByRole("dialog").getByRole("button", { name: "Sign out everywhere" }).click();
  await expect(page).toHaveURL(`${site.url}/sign-in`);
});

test("a page that was left open undoes no lowered ceiling, and catches up on return", async ({ page, site }) => {
  await site.addProject("lowered");
  const admin = await site.member(null, { admin: true });
  await signIn(page, admin, "/admin/projects");
  await page.waitForLoadState("networkidle");
  const row = page.getByRole("row", { name: /^lowered / });
  await button(page, "Settings of lowered").click();
  await must(admin.send("PATCH", "/api/admin/projects/lowered", { ceiling: "names" }));
  await page.getByLabel("Highest level for links").selectOption("No links");
  await button(page, "Save").click();
  await expect(row).toContainText(/Names\s*No links/);

  await must(admin.send("PATCH", "/api/admin/projects/lowered", { ceiling: "usage" }));
  await page.evaluate(() => window.dispatchEvent(new Event("focus")));
  await expect(row).toContainText(/Usage\s*No links/);
});

test("the admin pages say what has stopped or will end, and that a read's count is of requests", async ({
  page,
  site,
}) => {
  const office = await Office.open(site);
  const [team, leaver] = [await office.add("team"), await site.member("names")];
  await office.grant({ team }, "names", { expires_at: "2999-06-15T12:00:00Z" });
  await office.admin("PUT", `teams/${team}/members/${leaver.email}`);
  const { id } = await office.record([event("run_created")]);
  // Of three, at least two fall in one clock hour.
  await Promise.all([1, 2, 3].map(() => leaver.run(id)));
  await office.admin("PATCH", `users/${leaver.email}`, { disabled: true });

  await signIn(page, office, "/admin/teams");
  await expect(page.getByRole("region", { name: team })).toContainText(
    /names in default until Jun 1\d, 2999.*Disabled/,
  );
  await page.goto(`${site.url}/admin/keys`);
  await expect(page.getByRole("row", { name: leaver.email })).toContainText("Stopped while they are disabled");
  await page.goto(`${site.url}/admin/audit?person=${leaver.email}&kind=reads`);
  await expect(page.getByRole("table")).toContainText(/Opened a run at names[23] requests/);
});

test("behind a proxy, a run's address survives the sign-in, and links and the sign-out keep the public address", async ({
  page,
}) => {
  test.skip(NGINX === null, "nginx is not installed");
  const port = await getPort({ host: "127.0.0.1" });
  const site = await Site.start({ RUNGLASS_URL: `http://127.0.0.1:${port}` });
  const proxy = await startNginx(port, site.url);
  try {
    const { id } = await (await site.writer()).append(...supportRun());
    const { email } = await site.member("bodies");
    const origins = new Set<string>();
    page.on("request", (request) => origins.add(new URL(request.url()).origin));

    await page.goto(proxy.url + pageOf(id, "?step=find"), { waitUntil: "networkidle" });
    await page.getByLabel("Email").fill(email);
    await page.getByLabel("Password").fill(PASSWORD);
    await button(page, "Sign in").click();
    await expect(details(page)).toContainText("Genève");

    await button(page, "Share").click();
    const link = await createLink(page);
    await page.keyboard.press("Escape");
    await button(page, "Account menu").click();
    await page.getByRole("menuitem", { name: "Sign out" }).click();
    await expect(page).toHaveURL(`${proxy.url}/sign-in`);

    await page.goto(link);
    await expect(details(page)).toContainText(/find_order.*hidden at the usage level/);
    expect([...origins]).toEqual([proxy.url]);
  } finally {
    await proxy.close();
    await site.close();
  }
});

test("on a phone the Share dialog fits, starts at usage, and stops offering a link that was revoked", async ({
  page,
  site,
}) => {
  const { id } = await (await site.writer()).append(...supportRun("a long line ".repeat(20)));
  await page.setViewportSize({ width: 360, height: 740 });
  await signIn(page, await site.member("bodies"), pageOf(id));
  const dialog = page.getByRole("dialog");
  const overflow = () => dialog.evaluate((element) => element.scrollWidth - element.clientWidth);
  await button(page, "Share").click();
  await expect(dialog.getByLabel("Level")).toHaveValue("usage");
  await dialog.getByLabel("Level").selectOption("Bodies");
  await expect(dialog).toContainText("It left Zürich");
  expect(await overflow()).toBe(0);

  await createLink(page);
  await page.mouse.click(2, 2);
  await expect(button(page, "Revoke")).toBeVisible();
  expect(await overflow()).toBe(0);
  await button(page, "Revoke").press("Enter");
  await expect(dialog).toContainText("The link is revoked");
  await expect(dialog.locator(":focus")).toContainText(/\w/);
  await expect(dialog).not.toContainText("It works until");
  await expect(page.getByRole("textbox", { name: "Share link" })).toHaveCount(0);
});

test("the sign-in says what to do about a forgotten password", async ({ page, site }) => {
  await page.goto(`${site.url}/sign-in`);
  await page.getByText("Forgot your password?").click();
  await expect(page.getByText("Ask an admin for a reset link")).toBeVisible();
});

test("on a phone the admin's tables need no sideways scrolling", async ({ page, site }) => {
  await site.ingest();
  await page.setViewportSize({ width: 375, height: 740 });
  await signIn(page, await site.member("bodies", { admin: true }));
  for (const section of ["people", "projects", "keys", "audit", "storage"]) {
    await page.goto(`${site.url}/admin/${section}`);
    const table = page.getByRole("table").first();
    await expect(table.getByRole("cell").first()).toBeVisible();
    expect(await table.evaluate((element) => element.getBoundingClientRect().right), section).toBeLessThan(375);
    expect(await table.evaluate((element) => element.scrollWidth - element.clientWidth), section).toBe(0);
  }
  await expectAccessible(page);
});
