import { expect, test, type Page } from "@playwright/test";
import type { Env } from "../support/command";
import { expectAccessible, pageOf, supportRun } from "../support/explorer";
import { startIdentityProvider, type Claims } from "../support/identity-provider";
import { Office, Session, setupLinkOf } from "../support/office";
import { PASSWORD, Site } from "../support/site";

let site: Site;
let provider: Awaited<ReturnType<typeof startIdentityProvider>>;

async function start(env: Env) {
  site = await Site.create();
  provider = await startIdentityProvider(site.url);
  Object.assign(site.env, provider.env, { RUNGLASS_OIDC_NAME: "Example ID" }, env);
  await site.serve();
}

test.afterEach(async () => {
  provider.close();
  await site.close();
});

async function arrive(page: Page, claims: Claims, path = "/") {
  provider.person.claims = { email_verified: true, ...claims };
  await page.context().clearCookies();
  await page.goto(site.url + path, { waitUntil: "networkidle" });
  await page.getByRole("button", { name: "Continue with Example ID" }).click();
}

test("the provider's groups set teams at each sign-in, and someone new has no access", async ({ page }) => {
  await start({ RUNGLASS_OIDC_GROUPS_CLAIM: "groups", RUNGLASS_OIDC_DOMAINS: "example.com" });
  const office = await Office.open(site);
  const { id } = await office.record(supportRun());
  await office.grant({ team: await office.add("team", "Engineering") }, "bodies");
  const email = "platform@example.com";

  await arrive(page, { email, groups: ["Canteen"] });
  await expect(page.getByRole("heading", { name: "You have no access yet" })).toBeVisible();
  await office.admin("PUT", `teams/${await office.add("team", "Night-shift")}/members/${email}`);

  await arrive(page, { email, groups: ["Canteen", "engineering"] }, pageOf(id, "?step=find"));
  await expect(page.getByRole("region", { name: "Step details" })).toContainText("Genève");

  await arrive(page, { email }, "/account");
  await expect(page.getByText(`${email} · Night-shift`)).toBeVisible();
  await expect(page.getByText("You sign in through your identity provider.")).toBeVisible();
  expect((await page.request.get(`${site.url}/api/runs?project=default`)).status()).toBe(404);
});

test("an unverified address, another domain and a disabled user are turned away, and told why", async ({ page }) => {
  await start({ RUNGLASS_OIDC_DOMAINS: "@Example.com, example.org" });
  const office = await Office.open(site);
  const { email: disabled } = await office.person("bodies");
  await office.admin("PATCH", `users/${disabled}`, { disabled: true });

  for (const [claims, words] of [
    [{ email: office.email, email_verified: false }, "no verified email address"],
    [{ email: office.email, email_verified: undefined }, "no verified email address"],
    [{ email: "desk@not-example.com" }, "not been invited"],
    [{ email: disabled }, "account is disabled"],
  ] as const) {
    await arrive(page, claims, "/account");
    await expect(page.getByRole("alert").filter({ hasText: words })).toBeVisible();
    expect(new URL(page.url()).searchParams.get("callbackUrl")).toBe(`${site.url}/account`);
    expect((await page.request.get(`${site.url}/api/runs`)).status()).toBe(401);
  }
  await expectAccessible(page);
  expect((await office.json("/api/admin/directory")).users).toHaveLength(2);

  // Several at once, since each must get its own cause.
  const replies = [
    ["error=access_denied", "declined at the identity provider"],
    ["code=x&state=old", "another tab"],
  ];
  await Promise.all(
    [...replies, ...replies, ...replies, ...replies].map(async ([reply, words]) =>
      expect(await (await page.request.get(`${site.url}/api/auth/callback/oidc?${reply}`)).text()).toContain(words),
    ),
  );

  // An invitation offers the provider, and a wrong account is not sent back unasked.
  const { people } = await office.admin("POST", "users", { addresses: "guest@example.net" });
  await arrive(page, { email: "private@example.net" }, people[0].url.slice(site.url.length));
  await page.waitForURL(/not_invited/, { waitUntil: "networkidle" });
  const asked = page.waitForRequest(/\/auth\?.*prompt=login/);
  await page.getByRole("button", { name: "Continue with Example ID" }).click();
  await asked;
  await page.waitForURL(/not_invited/, { waitUntil: "networkidle" });

  // Once a sign-in works, going back shows no error of an earlier one.
  await arrive(page, { email: "guest@example.net" }, "/sign-in?error=OAuthCallback&callbackUrl=/account");
  await page.waitForURL(`${site.url}/account`);
  await page.goBack();
  await expect(page.getByRole("heading", { name: "Sign in" })).toBeVisible();
  await expect(page.getByRole("main").getByRole("alert")).toHaveCount(0);
  await page.goto(`${site.url}/api/auth/callback/oidc?code=x&state=old`);
  expect(page.url()).not.toContain("/sign-in");
});

test("with passwords off, the first admin is set up through the provider, and no password works", async ({ page }) => {
  await start({ RUNGLASS_PASSWORDS: "off" });
  provider.person.claims = { email: "admin@example.com", email_verified: true };
  await page.goto(await setupLinkOf(site), { waitUntil: "networkidle" });
  await expect(page.getByLabel("Password")).toHaveCount(0);
  await page.getByLabel("Email").fill("admin@example.com");
  await page.getByRole("button", { name: "Create account" }).click();
  await expect(page.getByRole("link", { name: "Admin", exact: true })).toBeVisible();

  await site.ok(["user", "add", "legal@example.com", "--password-stdin"], { stdin: PASSWORD });
  const session = new Session(site.url, "legal@example.com");
  const { csrfToken } = await session.json("/api/auth/csrf");
  const body = new URLSearchParams({ csrfToken, email: session.email, password: PASSWORD });
  await session.fetch("/api/auth/callback/credentials", { method: "POST", body });
  expect((await session.fetch("/api/runs")).status).toBe(401);
  expect(await session.text("/sign-in")).not.toContain('type="password"');
});
