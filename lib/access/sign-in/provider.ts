import type { Rows, Tx } from "../../db/client";
import { Refusal } from "../../errors/refusal";
import { note, type Act } from "../audit-log";
import { changeAccess } from "../change";
import { startSession } from "../sessions";
import { teamsNamed } from "../teams";
import { email } from "../users";
import type { ProviderSettings } from "./settings";

export type Claims = Readonly<Record<string, unknown>>;

function refuse(actor: string, code: string): Refusal {
  note({ actor, via: "page" }, { action: "session.refuse", detail: `single sign-on: ${code}` });
  return new Refusal(403, code, "Single sign-on was refused.");
}

function trustedAddress(claims: Claims, { domains }: ProviderSettings): string {
  const address = email.safeParse(claims.email).data;
  // Amazon Cognito sends the word. Microsoft Entra has no such claim, and says the same with `xms_edov`.
  const verified = claims.email_verified ?? claims.xms_edov;
  if (address === undefined || (verified !== true && verified !== "true"))
    throw refuse("anonymous", "email_unverified");
  if (domains.length > 0 && !domains.some((domain) => address.endsWith(`@${domain}`)))
    throw refuse(address, "domain_not_allowed");
  return address;
}

/** A claim that is absent means no groups, since providers leave out an empty one. */
function groupsIn(claims: Claims, name: string): string[] {
  const nested = (): unknown =>
    name.split(".").reduce<unknown>((value, key) => (value as Claims | undefined)?.[key], claims);
  return [claims[name] ?? nested()].flat().filter((group) => typeof group === "string");
}

/** It takes away only what the claim has given, so a team that the provider does not know can still be kept by hand. */
async function syncTeams(tx: Tx, { id: userId, email: subject }: Rows.User, groups: string[]): Promise<Act[]> {
  const named = await teamsNamed(tx, groups);
  const before = await tx.teamMember.findMany({ where: { userId }, include: { team: true } });
  const left = before
    .filter(({ teamId, synced }) => synced && !named.some(({ id }) => id === teamId))
    .map(({ team }) => team);
  const joined = named.filter(({ id }) => !before.some(({ teamId }) => teamId === id));
  await tx.teamMember.deleteMany({ where: { userId, teamId: { in: [...left, ...named].map(({ id }) => id) } } });
  await tx.teamMember.createMany({ data: named.map(({ id: teamId }) => ({ teamId, userId, synced: true })) });
  return [
    ...left.map(({ name }) => ({ action: "team.leave", subject, detail: `${name}, by the groups claim` })),
    ...joined.map(({ name }) => ({ action: "team.join", subject, detail: `${name}, by the groups claim` })),
  ];
}

/** Takes the claims of a checked ID token, and gives the new session's id. Someone new gets an account with no grant. */
export async function signInWithProvider(claims: Claims, provider: ProviderSettings): Promise<string> {
  const address = trustedAddress(claims, provider);
  const acts: Act[] = [];
  return changeAccess(
    { actor: address, via: "page" },
    () => acts,
    async (tx) => {
      const known = await tx.user.findUnique({ where: { email: address } });
      if (known?.disabledAt) throw refuse(address, "user_disabled");
      const user = known ?? (await tx.user.create({ data: { email: address } }));
      if (known === null) acts.push({ action: "user.add", subject: address, detail: "by single sign-on" });
      // An invitation that was never used must not stay a way into this account.
      await tx.token.deleteMany({ where: { userId: user.id, kind: "password", user: { signedInAt: null } } });
      if (provider.groupsClaim !== null)
        acts.push(...(await syncTeams(tx, user, groupsIn(claims, provider.groupsClaim))));
      return startSession(tx, user, "single sign-on");
    },
  );
}
