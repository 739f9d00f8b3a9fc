import { generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import Provider from "oidc-provider";

export type Claims = Record<string, unknown>;

/** A real OpenID Connect provider on loopback. Its login step asks nothing, and signs in whoever `claims` describes. */
export async function startIdentityProvider(siteUrl: string) {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const issuer = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const person = { claims: {} as Claims };
  const client = { client_id: "runglass", client_secret: "a secret of the test's own" };

  const provider = new Provider(issuer, {
    clients: [{ ...client, redirect_uris: [`${siteUrl}/api/auth/callback/oidc`] }],
    jwks: { keys: [generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({ format: "jwk" })] },
    cookies: { keys: ["a key of the test's own"] },
    claims: { email: ["email", "email_verified"], profile: ["groups"] },
    features: { devInteractions: { enabled: false } },
    ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
    findAccount: (_, accountId) => ({ accountId, claims: () => ({ sub: accountId, ...person.claims }) }),
  });
  const serve = provider.callback();
  server.on("request", async (request, response) => {
    if (!request.url?.startsWith("/interaction/")) return serve(request, response);
    const accountId = String(person.claims.email);
    const grant = new provider.Grant({ accountId, clientId: client.client_id });
    grant.addOIDCScope("openid email profile");
    await provider.interactionFinished(request, response, {
      login: { accountId },
      consent: { grantId: await grant.save() },
    });
  });

  return {
    person,
    env: {
      RUNGLASS_OIDC_ISSUER: issuer,
      RUNGLASS_OIDC_CLIENT_ID: client.client_id,
      RUNGLASS_OIDC_CLIENT_SECRET: client.client_secret,
    },
    close: () => server.close().closeAllConnections(),
  };
}
