// Pure: what an identity provider's claims prove, in each provider's spelling.
import { email } from "../users";

export type Claims = Readonly<Record<string, unknown>>;

export interface Identity {
  issuer: string;
  subject: string;
  address: string;
}

// Amazon Cognito sends the word, and Microsoft Entra at times the digit.
const YES: readonly unknown[] = [true, "true", 1, "1"];

const GOOGLE_ISSUERS = ["https://accounts.google.com", "accounts.google.com"];
const GOOGLE_DOMAINS = ["gmail.com", "googlemail.com"];

export function domainOf(address: string): string {
  return address.slice(address.lastIndexOf("@") + 1);
}

/**
 * Anyone who could once read a company's mailbox can keep a private Google account under its address, marked verified.
 * Only `hd` says that the company manages the account. It may name another of the company's domains.
 */
function isManagedAtGoogle({ hd }: Claims, domain: string, listed: readonly string[]): boolean {
  return GOOGLE_DOMAINS.includes(domain) || (typeof hd === "string" && [domain, ...listed].includes(hd.toLowerCase()));
}

/** Who the claims prove someone to be, or the code of a refusal. */
export function identityIn(
  claims: Claims,
  listedDomains: readonly string[],
): Identity | "email_unverified" | "account_unmanaged" {
  const { iss: issuer, sub: subject } = claims;
  if (typeof issuer !== "string" || typeof subject !== "string") throw new Error("The ID token has no iss or no sub.");
  const address = email.safeParse(claims.email).data;
  // Microsoft Entra has no `email_verified`, and says the same with `xms_edov`.
  if (address === undefined || !YES.includes(claims.email_verified ?? claims.xms_edov)) return "email_unverified";
  if (GOOGLE_ISSUERS.includes(issuer) && !isManagedAtGoogle(claims, domainOf(address), listedDomains))
    return "account_unmanaged";
  return { issuer, subject, address };
}

/**
 * The names that the groups claim gives. A claim that is absent means no groups, since providers leave out an empty
 * one. Null if it is absent because there are too many: Microsoft Entra then says where to ask instead.
 */
export function claimedGroups(claims: Claims, name: string): string[] | null {
  const at = (path: string[]): unknown =>
    path.reduce<unknown>((value, key) => (value as Claims | undefined)?.[key], claims);
  const given = claims[name] ?? at(name.split("."));
  const isOverage = at(["_claim_names", name]) !== undefined || (name === "groups" && YES.includes(claims.hasgroups));
  if (given === undefined && isOverage) return null;
  const groups = [given].flat().filter((group) => typeof group === "string");
  // Keycloak gives paths. The last part alone is no name, since /sales/admins is not /admins.
  return groups.flatMap((group) => (group.startsWith("/") ? [group, group.slice(1)] : [group]));
}
