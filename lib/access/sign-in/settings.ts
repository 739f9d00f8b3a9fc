import * as z from "zod";
import { Refusal } from "../../errors/refusal";
import { readEnvironment } from "../../site/settings";
import { singleton } from "../../site/singleton";

export interface ProviderSettings {
  name: string;
  wellKnown: string;
  clientId: string;
  clientSecret: string;
  scopes: string;
  /** Whose people may sign in with no invitation. */
  domains: string[];
  groupsClaim: string | null;
}

export interface SignInSettings {
  passwords: boolean;
  provider: ProviderSettings | null;
}

const WELL_KNOWN = "/.well-known/openid-configuration";
const TOGETHER = ["RUNGLASS_OIDC_ISSUER", "RUNGLASS_OIDC_CLIENT_ID", "RUNGLASS_OIDC_CLIENT_SECRET"] as const;
const DOMAINS_RULE = "must be email domains with commas between them, such as example.com,example.org";

const environment = z
  .object({
    RUNGLASS_PASSWORDS: z.stringbool("must be on or off").default(true),
    RUNGLASS_OIDC_ISSUER: z
      .url({ protocol: /^https?$/, error: "must be an address such as https://login.example.com" })
      .optional(),
    RUNGLASS_OIDC_CLIENT_ID: z.string().optional(),
    RUNGLASS_OIDC_CLIENT_SECRET: z.string().optional(),
    RUNGLASS_OIDC_NAME: z.string().default("single sign-on"),
    RUNGLASS_OIDC_SCOPES: z.string().default("email profile"),
    RUNGLASS_OIDC_GROUPS_CLAIM: z.string().optional(),
    RUNGLASS_OIDC_DOMAINS: z
      .string()
      .transform(
        (text) =>
          text
            .toLowerCase()
            .match(/[^\s,;]+/g)
            ?.map((domain) => domain.replace(/^@/, "")) ?? [],
      )
      .refine((domains) => domains.length > 0 && domains.every((domain) => z.regexes.domain.test(domain)), DOMAINS_RULE)
      .default([]),
  })
  .superRefine((given, context) => {
    const missing = TOGETHER.filter((name) => given[name] === undefined);
    if (missing.length < TOGETHER.length) {
      for (const name of missing)
        context.addIssue({ code: "custom", path: [name], message: "must be set for single sign-on" });
    } else if (!given.RUNGLASS_PASSWORDS) {
      const message = "cannot be off without RUNGLASS_OIDC_ISSUER, or nobody could sign in";
      context.addIssue({ code: "custom", path: ["RUNGLASS_PASSWORDS"], message });
    }
  });

export const signInSettings = singleton("sign-in-settings", (): SignInSettings => {
  const given = readEnvironment(environment);
  const [issuer, clientId, clientSecret] = TOGETHER.map((name) => given[name]);
  const passwords = given.RUNGLASS_PASSWORDS;
  if (!issuer || !clientId || !clientSecret) return { passwords, provider: null };
  const provider = {
    name: given.RUNGLASS_OIDC_NAME,
    wellKnown: issuer.endsWith(WELL_KNOWN) ? issuer : issuer.replace(/\/$/, "") + WELL_KNOWN,
    clientId,
    clientSecret,
    scopes: [...new Set(["openid", ...given.RUNGLASS_OIDC_SCOPES.split(/[\s,]+/)])].join(" "),
    domains: given.RUNGLASS_OIDC_DOMAINS,
    groupsClaim: given.RUNGLASS_OIDC_GROUPS_CLAIM ?? null,
  };
  return { passwords, provider };
});

export function requirePasswords(): void {
  if (!signInSettings().passwords)
    throw new Refusal(409, "passwords_off", "This site has no passwords. Use single sign-on.");
}
