import { Option, type Command } from "commander";
import { OPERATOR } from "../access/viewer";
import { print } from "./output";

export function addToken(program: Command): void {
  program
    .command("token")
    .description("manage personal tokens and ingest keys")
    .command("create")
    .description("print a new secret, which is not shown again")
    .addOption(new Option("--user <email>", "a personal token, which reads as that user").conflicts("ingest"))
    .option("--ingest <project>", "an ingest key, which writes to that project and reads nothing")
    .option("--name <name>", "what it is for", "Command line")
    .action(async ({ user, ingest, name }: { user?: string; ingest?: string; name: string }, command: Command) => {
      const { createIngestKey, createPersonalToken } = await import("../access/tokens");
      if (user !== undefined) await print(`${await createPersonalToken(OPERATOR, user, name)}\n`);
      else if (ingest !== undefined) await print(`${await createIngestKey(OPERATOR, ingest, name)}\n`);
      else command.error("error: give either --user <email> or --ingest <project>");
    });
}
