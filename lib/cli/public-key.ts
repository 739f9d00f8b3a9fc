import type { Command } from "commander";
import { print } from "./output";

export function addPublicKey(program: Command): void {
  program
    .command("public-key")
    .description("print the key that checks this site's seals, and then any that it replaced")
    .action(async () => {
      const { publicKeys } = await (await import("../db/site-secrets")).siteSecrets();
      for (const key of publicKeys.values()) await print(key.export({ type: "spki", format: "pem" }));
    });
}
