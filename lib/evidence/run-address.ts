import { Refusal } from "../errors/refusal";
import type { RunName } from "./run-id";

const PAGE = /\/p\/([\w.-]+)\/runs\/([^/?#]+)/;
const KEY = /^([\w.-]+)\/([^/?#]+)$/;
const SHORT = /^(?:.*\/r\/)?([^/?#]+)(?:[?#].*)?$/;

/**
 * The run that someone pasted: its page's address, its short address, PROJECT/ID, or its id alone.
 * `locate` gives the runs that have an id. An address's host is never used.
 */
export async function runAt(pasted: string, locate: (id: string) => Promise<RunName[]>): Promise<RunName> {
  const address = pasted.trim();
  const [, project, id] = PAGE.exec(address) ?? KEY.exec(address) ?? [];
  if (project !== undefined && id !== undefined) return { project, id };
  const [, alone] = SHORT.exec(address) ?? [];
  if (alone === undefined)
    throw new Refusal(
      400,
      "bad_address",
      "That is no run's address. Copy it from the run's page, or give the run's id.",
    );
  const [found, ...others] = await locate(alone);
  if (found === undefined) throw new Refusal(404, "not_found", `No project that you can read has a run ${alone}.`);
  if (others.length === 0) return found;
  const choices = [found, ...others].map((run) => `${run.project}/${run.id}`).join(" or ");
  throw new Refusal(400, "ambiguous_run", `Several projects have a run with that id. Give ${choices}.`);
}
