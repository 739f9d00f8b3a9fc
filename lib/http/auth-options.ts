import type { NextAuthOptions } from "next-auth";
import Credentials from "next-auth/providers/credentials";
import type { OAuthConfig, Provider } from "next-auth/providers/index";
import { cookies, headers } from "next/headers";
import { endSession, SESSION_SECONDS, viewerOfSession } from "../access/sessions";
import type { Claims } from "../access/sign-in/claims";
import { signInWithPassword } from "../access/sign-in/password";
import { signInWithProvider } from "../access/sign-in/provider";
import { signInSettings, type ProviderSettings } from "../access/sign-in/settings";
import { siteSecrets } from "../db/site-secrets";
import { log } from "../site/log";
import { withReserve } from "../site/reserve";
import { settings } from "../site/settings";
import { networkOf } from "./client-address";
import { refusalOf } from "./problem";
import { refuseSignIn } from "./sign-in-refusal";

const DEVICE_COOKIE = "runglass.device";
const DEVICE_SECONDS = 365 * 24 * 60 * 60;

function passwordProvider(): Provider {
  return Credentials({
    credentials: { email: { type: "email" }, password: { type: "password" } },
    async authorize(given) {
      try {
        const jar = await cookies();
        const source = {
          // The gate has left only the client's address in it.
          client: networkOf((await headers()).get("x-forwarded-for") ?? ""),
          devicePass: jar.get(DEVICE_COOKIE)?.value,
        };
        const signedIn = await withReserve(() =>
          signInWithPassword(String(given?.email ?? ""), String(given?.password ?? ""), source),
        );
        if (signedIn === null) return null;
        jar.set(DEVICE_COOKIE, signedIn.devicePass, {
          path: "/api/auth",
          maxAge: DEVICE_SECONDS,
          httpOnly: true,
          sameSite: "strict",
          secure: settings().url.startsWith("https:"),
        });
        return { id: signedIn.sessionId };
      } catch (error) {
        // next-auth puts the message into an address.
        throw new Error(refusalOf(error).code);
      }
    },
  });
}

function openIdProvider({ name, wellKnown, clientId, clientSecret, scopes }: ProviderSettings): OAuthConfig<Claims> {
  return {
    id: "oidc",
    type: "oauth",
    name,
    wellKnown,
    clientId,
    clientSecret,
    authorization: { params: { scope: scopes } },
    idToken: true,
    checks: ["pkce", "state", "nonce"],
    httpOptions: { timeout: 10_000 },
    userinfo: {
      // Providers differ on which of the two holds the email and the groups.
      async request({ client, tokens }) {
        const set = tokens as Exclude<Parameters<typeof client.userinfo>[0], string>;
        const signed = set.claims();
        const asked = client.issuer.metadata.userinfo_endpoint ? await client.userinfo(set) : signed;
        // Whether an address is verified counts only from where that address came.
        const isSameAddress = signed.email === undefined || signed.email === asked.email;
        return { ...asked, ...(!isSameAddress && { email_verified: undefined }), ...signed };
      },
    },
    profile: ({ sub }) => ({ id: String(sub) }),
  };
}

/** The failures that a person can mend, which next-auth reports like any other. */
function causeIn(message: string): string | undefined {
  if (message === "access_denied") return "provider_refused";
  return /^state (mismatch|cookie was missing)/i.test(message) ? "sign_in_stale" : undefined;
}

/** The cookie holds only a session's id, as the token's subject. Who that is, and what they may see, is in the database. */
export async function authOptions(): Promise<NextAuthOptions> {
  const { passwords, provider } = signInSettings();
  return {
    secret: (await siteSecrets()).secret,
    session: { strategy: "jwt", maxAge: SESSION_SECONDS },
    pages: { signIn: "/sign-in", error: "/sign-in", signOut: "/account" },
    providers: [...(passwords ? [passwordProvider()] : []), ...(provider ? [openIdProvider(provider)] : [])],
    callbacks: {
      async signIn({ user, account, profile }) {
        if (account?.type === "credentials") return true;
        if (provider === null) return false;
        try {
          user.id = await withReserve(() => signInWithProvider({ ...profile }, provider));
          return true;
        } catch (error) {
          refuseSignIn(refusalOf(error).code);
          return false;
        }
      },
      async session({ session, token }) {
        const viewer = await viewerOfSession(token.sub ?? "");
        return viewer === null ? ({} as typeof session) : { expires: session.expires, user: { email: viewer.email } };
      },
    },
    events: { signOut: async ({ token }) => void (token?.sub && (await endSession(token.sub))) },
    // Its own logger prints whole objects, which can hold tokens and claims.
    logger: {
      error(code, cause) {
        const { message } = "error" in cause ? cause.error : cause;
        log("warn", "A sign-in failed", { code, error: message });
        const known = causeIn(message);
        if (known !== undefined) refuseSignIn(known);
      },
      warn: () => {},
      debug: () => {},
    },
  };
}
