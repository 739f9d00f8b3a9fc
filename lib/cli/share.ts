import type { Command } from "commander";
import { OPERATOR } from "../access/viewer";
import { printRows } from "./access-options";
import { tell } from "./output";

const COLUMNS = [
  "id",
  "project",
  "run",
  "level",
  "state",
  "creator",
  "expires_at",
  "last_used_at",
  "view",
  "label",
] as const;

export function addShareCommands(program: Command): void {
  const share = program.command("share").description("list and revoke share links");
  share
    .command("list")
    .description("list everyone's links")
    .action(async () => {
      const links = await (await import("../access/links/manage")).listLinks(OPERATOR, "all");
      await printRows(
        COLUMNS,
        links.map((link) => COLUMNS.map((column) => link[column])),
      );
    });
  share
    .command("revoke <id>")
    .description("revoke a link")
    .action(async (id: string) => {
      await (await import("../access/links/manage")).revokeLink(OPERATOR, id);
      tell("The link is revoked.");
    });
}
