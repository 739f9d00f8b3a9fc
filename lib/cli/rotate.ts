import type { Command } from "commander";
import { counted } from "../outline/counted";
import { settings } from "../site/settings";
import { print, tell } from "./output";

async function rotate(): Promise<void> {
  const { rotateSecrets } = await import("../features/rotation/rotate");
  const { asOneWord } = await import("../site/secrets");
  let isHandedOver = false;
  const { keyId, lost, threads, sealedAgain } = await rotateSecrets((kind, text) => {
    isHandedOver = true;
    return print(`${kind.variable}=${asOneWord(text)}\n`);
  });

  tell(`Replaced both secrets. Seals are now signed by the key ${keyId}, and everyone must sign in again.`);
  for (const { name } of lost) tell(`The old ${name} was not found.`);
  if (threads !== null)
    tell(
      `Rejoined ${counted(threads.rejoined, "thread")}. ${threads.apart} could not be rejoined, for want of a stored id.`,
    );
  if (sealedAgain > 0)
    tell(`Nothing could check the old key's seals, so ${counted(sealedAgain, "part")} got a new seal, dated today.`);
  if (isHandedOver)
    tell("Put the printed values in every server's environment, and restart it. They are kept nowhere else.");
  else if (settings().postgresUrl !== null)
    tell("Every instance needs the new secrets, and answers 503 until it has them.");
}

export function addRotate(program: Command): void {
  program
    .command("rotate")
    .description("replace the sign-in secret and the signing key, also if they are lost")
    .action(rotate);
}
