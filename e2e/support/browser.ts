import { test as base, type Page } from "@playwright/test";
import { PASSWORD, Site } from "./site";

export { expect } from "@playwright/test";

/** `site` is shared by the tests of one worker, so a test keeps to its own users and runs. `freshSite` is empty. */
export const test = base.extend<{ freshSite: Site }, { site: Site }>({
  site: [
    async ({}, use) => {
      const site = await Site.start();
      await use(site);
      await site.close();
    },
    { scope: "worker" },
  ],
  freshSite: async ({}, use) => {
    const site = await Site.start();
    await use(site);
    await site.close();
  },
});

/** Signs in through the form, and lands on `path`. */
export async function signIn(page: Page, { url, email }: { url: string; email: string }, path = "/") {
  await page.goto(`${url}/sign-in?${new URLSearchParams({ callbackUrl: path })}`, { waitUntil: "networkidle" });
  await page.getByLabel("Email").fill(email);
  await page.getByLabel("Password").fill(PASSWORD);
  await page.getByRole("button", { name: "Sign in", exact: true }).click();
  await page.waitForURL((address) => address.pathname !== "/sign-in");
}
