import type { Rows, Tx } from "../../db/client";
import { Refusal } from "../../errors/refusal";
import { log } from "../../site/log";
import { note, type Act } from "../audit-log";
import { changeAccess } from "../change";
import { startSession } from "../sessions";
import { teamsNamed } from "../teams";
import { domainOf, claimedGroups, identityIn, type Claims, type Identity } from "./claims";
import type { ProviderSettings } from "./settings";

function refuse(actor: string, code: string): Refusal {
  note({ actor, via: "page" }, { action: "session.refuse", detail: `single sign-on: ${code}` });
  return new Refusal(403, code, "Single sign-on was refused.");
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

/** The account that this identity is bound to, or else the one with its address, or else a new one. */
async function admittedUser(tx: Tx, identity: Identity, provider: ProviderSettings, acts: Act[]): Promise<Rows.User> {
  const { issuer, subject, address } = identity;
  const bound = await tx.user.findUnique({ where: { issuer_subject: { issuer, subject } } });
  const known = bound ?? (await tx.user.findUnique({ where: { email: address } }));
  // An address can pass to someone else, who is another subject.
  if (bound === null && known?.subject) throw refuse(address, "identity_mismatch");
  if (known?.disabledAt) throw refuse(address, "user_disabled");
  if (!known?.invited && !provider.domains.includes(domainOf(address))) throw refuse(address, "not_invited");
  if (known === null) acts.push({ action: "user.add", subject: address, detail: "by single sign-on" });
  const binding = { issuer, subject, usesProvider: true };
  return known === null
    ? tx.user.create({ data: { email: address, invited: false, ...binding } })
    : tx.user.update({ where: { id: known.id }, data: binding });
}

function keepTeams({ email }: Rows.User): Act[] {
  log("warn", "The identity provider left out someone's groups because they have too many, so their teams were kept");
  return [{ action: "team.unsynced", subject: email, detail: "The provider sent no groups, as there are too many" }];
}

/** Takes the claims of a checked ID token, and gives the new session's id. Someone new gets an account with no grant. */
export async function signInWithProvider(claims: Claims, provider: ProviderSettings): Promise<string> {
  const identity = identityIn(claims, provider.domains);
  if (typeof identity === "string") throw refuse("anonymous", identity);
  const acts: Act[] = [];
  return changeAccess(
    { actor: identity.address, via: "page" },
    () => acts,
    async (tx) => {
      const user = await admittedUser(tx, identity, provider, acts);
      // An invitation that was never used must not stay a way into this account.
      await tx.token.deleteMany({ where: { userId: user.id, kind: "password", user: { signedInAt: null } } });
      if (provider.groupsClaim !== null) {
        const groups = claimedGroups(claims, provider.groupsClaim);
        acts.push(...(groups === null ? keepTeams(user) : await syncTeams(tx, user, groups)));
      }
      return startSession(tx, user, "single sign-on");
    },
  );
}
