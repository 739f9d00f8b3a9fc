import { setFlagsFromString } from "node:v8";
import { Command, CommanderError } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { codeOf } from "../errors/refusal";
import { addBackupCommands } from "./backup";
import { addCopy } from "./copy";
import { addDeleteCommands } from "./delete";
import { addDoctor } from "./doctor";
import { addExport } from "./export";
import { describeFailure, tellFaultsInWords } from "./failure";
import { addGrant } from "./grant";
import { addImport } from "./import";
import { guardNewSites } from "./new-site";
import { tell } from "./output";
import { addProjectCommands } from "./project";
import { addPublicKey } from "./public-key";
import { addPush } from "./push";
import { addRuns } from "./reading/runs";
import { addShow } from "./reading/show";
import { addTail } from "./reading/tail";
import { addReindex } from "./reindex";
import { addReplay } from "./replay";
import { addRotate } from "./rotate";
import { addServe } from "./serve";
import { addShareCommands } from "./share";
import { addTeamCommands } from "./team";
import { addToken } from "./token";
import { addUpgrade } from "./upgrade";
import { addUserCommands } from "./user";
import { addVerify } from "./verify";

const COMMANDS = [
  addServe,
  addImport,
  addPush,
  addRuns,
  addShow,
  addTail,
  addReplay,
  addVerify,
  addExport,
  addPublicKey,
  addUserCommands,
  addProjectCommands,
  addTeamCommands,
  addGrant,
  addShareCommands,
  addToken,
  addDeleteCommands,
  addBackupCommands,
  addCopy,
  addUpgrade,
  addRotate,
  addReindex,
  addDoctor,
];

const WRONG_CALL = 2;

function exitCodeFor(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : WRONG_CALL;
  tell(`runglass: ${describeFailure(error)}`);
  return 1;
}

// Prisma's query compiler is WebAssembly, and optimising it costs more time and memory than it ever saves.
setFlagsFromString("--no-wasm-dynamic-tiering");
setFlagsFromString("--no-wasm-tier-up");
// On a machine with much memory, V8 would let garbage grow to three times the live heap before collecting it.
setFlagsFromString("--heap-growing-percent=60");
// The way of a span is long and has no hot spot, so inlining more of it costs the compiler more than it saves.
setFlagsFromString("--max-inlined-bytecode-size-cumulative=200");

const program = new Command("runglass")
  .description(manifest.description)
  .version(manifest.version)
  .showHelpAfterError("Add --help to see how to call it.")
  .exitOverride();
for (const add of COMMANDS) add(program);
guardNewSites(program);
tellFaultsInWords(program);

// A reader such as `head` may leave before the output ends.
process.stdout.on("error", (error) => process.exit(codeOf(error) === "EPIPE" ? 0 : exitCodeFor(error)));

await program.parseAsync().catch((error: unknown) => (process.exitCode = exitCodeFor(error)));
// The database's connections would keep the process alive.
process.stdout.write("", () => process.stderr.write("", () => process.exit()));
