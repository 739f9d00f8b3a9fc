import { text } from "node:stream/consumers";
import type { Command } from "commander";
import { OPERATOR } from "../access/viewer";
import { tell } from "./output";

export function addUserCommands(program: Command): void {
  program
    .command("user")
    .description("manage the people who can sign in")
    .command("add")
    .description("add a user, who sees nothing until granted a level")
    .argument("<email>")
    .option("--admin", "let them manage users, teams, projects and grants")
    .requiredOption("--password-stdin", "read the password from standard input")
    .action(async (email: string, { admin = false }: { admin?: boolean }) => {
      const { addUser } = await import("../access/users");
      const password = (await text(process.stdin)).replace(/\r?\n$/, "");
      const user = await addUser(OPERATOR, { email, password, admin });
      tell(`Added ${user.email}. Give them a level with: runglass grant ${user.email} default bodies`);
    });
}
