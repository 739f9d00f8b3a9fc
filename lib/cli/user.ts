import { text } from "node:stream/consumers";
import type { Command } from "commander";
import { OPERATOR } from "../access/viewer";
import { printRows } from "./access-options";
import { print, tell } from "./output";

const CHANGES = [
  ["disable", "end a user's sessions, and stop their tokens and links", { disabled: true }, "disabled"],
  ["enable", "let a disabled user back in", { disabled: false }, "enabled"],
  ["promote", "make a user an admin", { admin: true }, "an admin"],
  ["demote", "make an admin an ordinary user", { admin: false }, "not an admin"],
  [
    "unbind",
    "forget who a user is at the identity provider",
    { unbind: true },
    "bound anew at their next single sign-on",
  ],
] as const;

async function add(email: string, { admin = false }: { admin?: boolean }): Promise<void> {
  const { addUser } = await import("../access/users");
  const password = (await text(process.stdin)).replace(/[\r\n]+$/, "");
  const user = await addUser(OPERATOR, { email, password, admin });
  if (password !== password.trim()) tell("The password begins or ends with a space, which must be typed to sign in.");
  tell(`Added ${user.email}. Give them a level with: runglass grant ${user.email} default bodies`);
}

async function invite(given: string[], { team }: { team?: string }): Promise<void> {
  const addresses = given.length > 0 ? given.join("\n") : await text(process.stdin);
  const { people, skipped } = await (
    await import("../access/sign-in/invitations")
  ).inviteUsers(OPERATOR, { addresses, team });
  for (const line of skipped) tell(`Skipped, with no address: ${line}`);
  await printRows(
    ["email", "link"],
    people.map(({ email, url, disabled }) => [email, url ?? (disabled ? "is disabled" : "has an account")]),
  );
}

async function list(): Promise<void> {
  const { users } = await (await import("../access/directory")).readDirectory(OPERATOR);
  const rows = users.map(({ email, admin, state, teams }) => [
    email,
    admin ? "admin" : "user",
    state,
    teams.map(({ name }) => name).join(),
  ]);
  await printRows(["email", "role", "state", "teams"], rows);
}

export function addUserCommands(program: Command): void {
  const user = program.command("user").description("manage the people who can sign in");
  user
    .command("add <email>")
    .description("add a user, who sees nothing until granted a level")
    .option("--admin", "let them manage users, teams, projects and grants")
    .requiredOption("--password-stdin", "read the password from standard input")
    .action(add);
  user
    .command("invite [email...]")
    .description("print a link for each address, given here or as a list on standard input")
    .option("--team <team>", "put them in this team")
    .action(invite);
  user.command("list").description("list the users").action(list);
  user
    .command("reset <email>")
    .description("print a link with which a user chooses a new password")
    .action(async (email: string) =>
      print(`${await (await import("../access/sign-in/invitations")).createResetLink(OPERATOR, email)}\n`),
    );
  user
    .command("remove <email>")
    .description("delete a user with their grants, tokens and links")
    .action(async (email: string) => {
      await (await import("../access/user-changes")).removeUser(OPERATOR, email);
      tell(`${email} is removed.`);
    });
  for (const [verb, description, change, outcome] of CHANGES) {
    user
      .command(`${verb} <email>`)
      .description(description)
      .action(async (email: string) => {
        await (await import("../access/user-changes")).changeUser(OPERATOR, email, change);
        tell(`${email} is ${outcome}.`);
      });
  }
}
