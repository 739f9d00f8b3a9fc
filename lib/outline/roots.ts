// Which step speaks for the run, in any order of arrival.
import { STREAM_STOPPED } from "../evidence/error";
import type { Outcome } from "../evidence/event";
import { isAside, type Placing, type Prompt } from "./asides";
import { earlierOf, laterOf } from "./log-time";

const MAX_REMOTE_ROOTS = 20;
const STOPPED = "CancelledError: The program stopped it between two steps.";

export interface Result {
  outcome: Outcome;
  at: string;
  error: string | null;
}

export interface RootResult extends Result {
  startedAt: string | null;
  /** Where its end stands among the run's events. */
  position: number;
  /** Its client ends it well whatever was thrown below it. */
  hidesFailure?: true;
  /** Its client reports a cancellation as such an end. */
  mayBeStopped?: true;
  /** Its failure may only repeat that of the first step to fail. */
  mayBorrow?: true;
  /** Its id, if it has ended only in that its log stopped. */
  unfinishedId?: string;
  /** That log has grown since, and will give it another end. */
  hasGoneOn?: true;
}

export interface Roots {
  ending: Result | null;
  /** Of the roots that have no parent, the one that ended last. Only some sources say which steps are roots. */
  root: RootResult | null;
  firstRootAt: string | null;
  rootBeganAt: string | null;
  /** Steps whose parent is in another process and has not come. The last to end stands last. */
  remoteRoots: (RootResult & { parentId: string })[];
  /** The last failure that ends such a root, unless a model call succeeds afterwards. */
  fatal?: Result & Placing & { isOfModel?: true };
  /** Of the steps below a root, those that failed first and last. */
  failures?: { first: Pick<Result, "at" | "error">; lastAt: string };
  /** Whether any node of a graph has failed. Absent until one has ended. */
  hasFailedNode?: boolean;
  /** By their ranks. Read the title through `runTitleOf`, which chooses among them. */
  prompts?: Prompt[];
  /** The model call that ended last. */
  lastCall: { position: number; at: string } | null;
}

/** `result` is null for a root that has only begun. */
export function noteRoot(roots: Roots, startedAt: string | null, result: RootResult | null): void {
  roots.firstRootAt = earlierOf(roots.firstRootAt, startedAt);
  roots.rootBeganAt = laterOf(roots.rootBeganAt, startedAt);
  if (roots.root !== null && (result?.at ?? startedAt ?? "") < roots.root.at) return;
  roots.ending = null;
  roots.root = result ?? roots.root;
}

/** A turn whose log had stopped is in progress again once it makes a call. */
export function noteCallBegun(roots: Roots, parentId: string | null, at: string): void {
  const { root } = roots;
  if (root?.unfinishedId !== parentId || at <= root.at) return;
  root.hasGoneOn = true;
  roots.ending = null;
}

/** An ending that was written on the word of one remote root is taken back when another takes its place. */
function replaceRemoteRoots(roots: Roots, remoteRoots: Roots["remoteRoots"]): void {
  if (roots.root === null && remoteRoots.at(-1) !== roots.remoteRoots.at(-1)) roots.ending = null;
  roots.remoteRoots = remoteRoots;
}

function lengthOf({ startedAt, at }: RootResult): number {
  return Date.parse(at) - Date.parse(startedAt ?? at);
}

export function noteRemoteRoot(roots: Roots, parentId: string, result: RootResult): void {
  const all = [...roots.remoteRoots, { ...result, parentId }].sort((left, right) => left.at.localeCompare(right.at));
  // The one that will be left holds the others, so the shortest can be spared.
  const [shortest] = all.slice(0, -1).sort((left, right) => lengthOf(left) - lengthOf(right));
  replaceRemoteRoots(roots, all.length > MAX_REMOTE_ROOTS ? all.filter((root) => root !== shortest) : all);
}

/** A step whose parent is in the run is no root. */
export function noteArrival(roots: Roots, id: string): void {
  if (roots.remoteRoots.length === 0) return;
  replaceRemoteRoots(
    roots,
    roots.remoteRoots.filter(({ parentId }) => parentId !== id),
  );
}

export function noteFailure(roots: Roots, at: string, error: string | null): void {
  const { first = { at, error }, lastAt = at } = roots.failures ?? {};
  roots.failures = { first: at < first.at ? { at, error } : first, lastAt: at > lastAt ? at : lastAt };
}

/** The root has the words of an earlier failure, and a model call succeeded after every one. */
function hasOnlyBorrowed({ mayBorrow, error, at }: RootResult, { failures, lastCall }: Roots): boolean {
  if (!mayBorrow || !error || failures === undefined || lastCall === null) return false;
  return failures.first.error?.endsWith(error) === true && failures.lastAt < lastCall.at && failures.lastAt < at;
}

function withHiddenOutcome(root: RootResult | null, roots: Roots): RootResult | null {
  const { fatal, lastCall, prompts = [], hasFailedNode } = roots;
  if (root !== null && hasOnlyBorrowed(root, roots)) return { ...root, outcome: "completed", error: null };
  // A graph's own errors have words, so one without that came from none of its nodes was thrown in from outside.
  if (root?.mayBeStopped && !root.hidesFailure && hasFailedNode === false)
    return { ...root, outcome: "cancelled", error: STOPPED };
  if (!root?.hidesFailure || root.outcome !== "completed") return root;
  const asEnded: RootResult = root.mayBeStopped ? { ...root, outcome: "cancelled", error: STREAM_STOPPED } : root;
  // The spans are the same whether or not a guardrail got over the failure of its own agent. A tool that did not says so.
  if (fatal === undefined || fatal.isInTool || isAside(fatal, prompts)) return asEnded;
  const isGotOver = fatal.at < (lastCall?.at ?? "") || fatal.at < (root.startedAt ?? "");
  return isGotOver ? asEnded : { ...root, outcome: fatal.outcome, error: fatal.error };
}

/** How the run stands by its last root alone. Null while that or a later one is in progress. */
export function rootResultOf(roots: Roots): RootResult | null {
  const { root, rootBeganAt } = roots;
  if (root === null || root.hasGoneOn) return null;
  return rootBeganAt === null || rootBeganAt <= root.at ? withHiddenOutcome(root, roots) : null;
}

/** How the run will end if no parent comes before the settle time. */
export function remoteResultOf(roots: Roots): RootResult | null {
  return roots.rootBeganAt === null ? withHiddenOutcome(roots.remoteRoots.at(-1) ?? null, roots) : null;
}
