import { Option, type Command } from "commander";
import { OPERATOR } from "../access/viewer";
import { printRows, untilOption } from "./access-options";
import { print, tell } from "./output";

const COLUMNS = ["id", "kind", "owner", "name", "expires_at", "last_used_at", "stopped"] as const;

interface CreateOptions {
  user?: string;
  ingest?: string;
  name: string;
  until?: Date;
}

export function addToken(program: Command): void {
  const token = program.command("token").description("manage personal tokens and ingest keys");
  token
    .command("create")
    .description("print a new secret, which is not shown again")
    .addOption(new Option("--user <email>", "a personal token, which reads as that user").conflicts("ingest"))
    .option("--ingest <project>", "an ingest key, which writes to that project and reads nothing")
    .option("--name <name>", "what it is for", "Command line")
    .addOption(untilOption())
    .action(async ({ user, ingest, name, until }: CreateOptions, command: Command) => {
      const { createIngestKey, createPersonalToken } = await import("../access/tokens");
      if (user !== undefined) await print(`${await createPersonalToken(OPERATOR, user, name, until)}\n`);
      else if (ingest !== undefined) await print(`${await createIngestKey(OPERATOR, ingest, name, until)}\n`);
      else command.error("error: give either --user <email> or --ingest <project>");
    });
  token
    .command("list")
    .description("list tokens and keys, without their secrets")
    .action(async () => {
      const tokens = await (await import("../access/token-list")).listTokens(OPERATOR, "managed");
      await printRows(
        COLUMNS,
        tokens.map((listed) => COLUMNS.map((column) => listed[column])),
      );
    });
  token
    .command("revoke <id>")
    .description("revoke a token or a key")
    .action(async (id: string) => {
      await (await import("../access/token-list")).revokeToken(OPERATOR, id);
      tell("It is revoked.");
    });
}
