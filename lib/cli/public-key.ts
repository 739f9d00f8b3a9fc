import type { Command } from "commander";
import { print } from "./output";

export function addPublicKey(program: Command): void {
  program
    .command("public-key")
    .description("print the key that checks this site's seals")
    .action(async () => {
      const { publicKey } = await (await import("../db/site-secrets")).siteSecrets();
      await print(publicKey.export({ type: "spki", format: "pem" }));
    });
}
