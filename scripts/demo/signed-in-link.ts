// The site has no way in but its sign-in. So the demo signs in itself, and hands the cookie to the browser from
// another port of the same host, which works because cookies ignore ports.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";

interface Account {
  email: string;
  password: string;
}

async function signIn(site: string, account: Account): Promise<string[]> {
  const form = await fetch(`${site}/api/auth/csrf`);
  const { csrfToken } = (await form.json()) as { csrfToken: string };
  const cookie = form.headers.getSetCookie().map((header) => header.split(";")[0]);
  const reply = await fetch(`${site}/api/auth/callback/credentials`, {
    method: "POST",
    headers: { cookie: cookie.join("; "), origin: site },
    body: new URLSearchParams({ ...account, csrfToken }),
    redirect: "manual",
  });
  const session = reply.headers.getSetCookie().filter((header) => header.includes("session-token"));
  if (session.length === 0)
    throw new Error(`The demo could not sign in to its own site, which answered ${reply.status}.`);
  return session;
}

/** A link that signs in the first browser to open it, and sends it to `landing`. After that it only leads to the site. */
export async function signedInLink(site: string, account: Account, landing: () => Promise<string>): Promise<string> {
  const secretPath = `/${randomUUID()}`;
  let cookies: string[] | null = await signIn(site, account);

  const server = createServer(async (request, response) => {
    const handed = request.method === "GET" && request.url === secretPath ? cookies : null;
    if (handed !== null) cookies = null;
    const location = handed === null ? site : await landing();
    response.writeHead(302, { location, "set-cookie": handed ?? [], "cache-control": "no-store" }).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}${secretPath}`;
}
