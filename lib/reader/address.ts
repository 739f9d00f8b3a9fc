import type { Viewer } from "../access/viewer";
import { Refusal } from "../errors/refusal";
import type { RunName } from "../evidence/run-id";
import { locateRun } from "./locate";
import { runNotFound } from "./open-run";

const PAGE = /\/p\/([\w.-]+)\/runs\/([^/?#]+)/;
const SHORT = /^(?:.*\/r\/)?([^/?#]+)(?:[?#].*)?$/;
const KEY = /^([\w.-]+)\/([^/?#]+)$/;

/** The run that someone pasted: its page's address, its short address, PROJECT/ID, or its id alone. */
export async function runAt(viewer: Viewer, pasted: string): Promise<RunName> {
  const address = pasted.trim();
  const [, project, id] = PAGE.exec(address) ?? KEY.exec(address) ?? [];
  if (project !== undefined && id !== undefined) return { project, id };
  const [, alone] = SHORT.exec(address) ?? [];
  if (alone === undefined)
    throw new Refusal(400, "bad_address", "That is no run's address. Copy it from the run's page, or give the run's id.");
  const found = await locateRun(viewer, alone);
  if (found === null) throw runNotFound();
  return found;
}
