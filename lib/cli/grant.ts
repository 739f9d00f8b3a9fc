import { Argument, type Command } from "commander";
import { OPERATOR } from "../access/viewer";
import { LEVELS, type Level } from "../levels/level";
import { tell } from "./output";

export function addGrant(program: Command): void {
  program
    .command("grant")
    .description("set a user's level in a project")
    .argument("<email>")
    .argument("<project>")
    .addArgument(new Argument("<level>").choices([...LEVELS, "none"]))
    .action(async (email: string, project: string, level: Level | "none") => {
      const { grantUser } = await import("../access/grants");
      await grantUser(OPERATOR, email, project, level === "none" ? null : level);
      tell(
        level === "none"
          ? `${email} has no grant of their own in ${project}.`
          : `${email} is granted ${level} in ${project}.`,
      );
    });
}
