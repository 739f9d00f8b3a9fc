import type { NextAuthOptions } from "next-auth";
import Credentials from "next-auth/providers/credentials";
import { endSession, SESSION_SECONDS, signInWithPassword } from "../access/sessions";
import { siteSecrets } from "../db/site-secrets";

/** The cookie holds only a session's id, as the token's subject. Who that is, and what they may see, is in the database. */
export async function authOptions(): Promise<NextAuthOptions> {
  return {
    secret: (await siteSecrets()).secret,
    session: { strategy: "jwt", maxAge: SESSION_SECONDS },
    pages: { signIn: "/sign-in", error: "/sign-in" },
    providers: [
      Credentials({
        credentials: { email: { type: "email" }, password: { type: "password" } },
        async authorize(given) {
          const sessionId = await signInWithPassword(String(given?.email ?? ""), String(given?.password ?? ""));
          return sessionId === null ? null : { id: sessionId };
        },
      }),
    ],
    callbacks: { session: ({ session, token }) => ({ expires: session.expires, id: token.sub }) },
    events: { signOut: async ({ token }) => void (token?.sub && (await endSession(token.sub))) },
  };
}
