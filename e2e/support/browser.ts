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

interface Person {
  url: string;
  email: string;
}

/** Makes the form's request without drawing the form, and opens `path`. */
export async function signIn(page: Page, { url, email }: Person, path = "/") {
  const { csrfToken } = await (await page.request.get(`${url}/api/auth/csrf`)).json();
  const form = { csrfToken, email, password: PASSWORD, json: "true" };
  await page.request.post(`${url}/api/auth/callback/credentials`, { form, failOnStatusCode: true });
  await page.goto(`${url}${path}`);
}

export async function signInByForm(page: Page, { url, email }: Person, path = "/") {
  await page.goto(`${url}/sign-in?${new URLSearchParams({ callbackUrl: path })}`, { waitUntil: "networkidle" });
  await page.getByLabel("Email").fill(email);
  await page.getByLabel("Password").fill(PASSWORD);
  await page.getByRole("button", { name: "Sign in", exact: true }).click();
  await page.waitForURL((address) => address.pathname !== "/sign-in");
}
