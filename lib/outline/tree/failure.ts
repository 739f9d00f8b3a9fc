import { errorClassOf, messageIn, readableError, WORDLESS_ERRORS } from "../../evidence/error";
import { asString } from "../../json/value";
import { saysOfItself } from "./invocation";
import { wasCancelled } from "./step";
import type { Tree, TreeNode } from "./tree";

/** Why a run failed, as far as the tree's level shows. */
export interface Failure {
  /** The deepest step whose error became the run's. Null where the run failed by itself. */
  step: TreeNode | null;
  errorClass: string | null;
}

interface Thrown {
  error: string | null;
  errorClass: string | null;
}

const WORDLESS = new Set([null, "", ...Object.values(WORDLESS_ERRORS)]);

/** Classes that frameworks throw around any other error. */
const WRAPPERS = new Set<string | null>([
  "EventLoopException",
  "ExceptionGroup",
  "BaseExceptionGroup",
  "AggregateError",
  "RetryError",
  "AI_RetryError",
  "ToolCallError",
]);

function endOf(node: TreeNode): number {
  return node.end ?? Infinity;
}

function latest(nodes: readonly TreeNode[]): TreeNode | undefined {
  return nodes.reduce<TreeNode | undefined>((last, node) => {
    const isLater = !last || endOf(node) > endOf(last) || (endOf(node) === endOf(last) && node.step.id > last.step.id);
    return isLater ? node : last;
  }, undefined);
}

/** The failure that ended an agent whose own span does not show it: one that no model call came through after. */
export function hiddenFailureIn(nodes: readonly TreeNode[]): TreeNode | undefined {
  const fatal = latest(nodes.filter((node) => node.step.failed && saysOfItself(node, "fatal")));
  const isAfter = ({ step, end }: TreeNode): boolean =>
    step.kind === "model" && !step.failed && (end ?? 0) > (fatal?.end ?? Infinity);
  return fatal === undefined || nodes.some(isAfter) ? undefined : fatal;
}

function runErrorOf({ ending }: Tree, top: Thrown = { error: null, errorClass: null }): Thrown {
  if (ending?.event !== "run_failed") return top;
  const error = asString(ending.data.error);
  const readable = error && readableError(error);
  // An ending that repeats its root's error has only the words, and not every class can be told from those.
  const isRepeat = readable === null || readable === top.error;
  return { error: readable, errorClass: errorClassOf(ending.data) ?? (isRepeat ? top.errorClass : null) };
}

/** The class inside a wrapper is that of the last step to fail right below it. */
function causeOf(node: TreeNode | undefined): string | null {
  while (node !== undefined && WRAPPERS.has(node.step.errorClass)) {
    node = latest(node.children.filter(({ step }) => step.failed));
  }
  return node?.step.errorClass ?? null;
}

/** `isGotOver`: a call began after the step's failure and succeeded, so nothing short of the same words ties the two. */
function became(own: TreeNode["step"], run: Thrown, isGotOver: boolean): boolean {
  if (WORDLESS.has(own.error) || WORDLESS.has(run.error)) {
    // A call that was open when the program crashed is cancelled by that, and did not cause it.
    if (wasCancelled(own) && !wasCancelled(run)) return false;
    // In JavaScript only the call knows the class of a provider's error. The steps around it have its name, `Error`.
    const isAnyClass = run.errorClass === null || (run.errorClass === "Error" && own.kind === "model");
    return (isAnyClass || own.errorClass === null || own.errorClass === run.errorClass) && !isGotOver;
  }
  const [inner, outer] = [own.error ?? "", run.error ?? ""];
  const [said, told] = [messageIn(inner) || inner, messageIn(outer) || outer];
  return said === told || (!isGotOver && (outer.includes(said) || inner.includes(told)));
}

/** Below `bodies` errors have no words, and their classes and order have to tell. */
export function failureIn(tree: Tree): Failure {
  const root = latest(
    tree.nodes.filter(({ parent, step }) => step.failed && (parent?.step.kind ?? "missing") === "missing"),
  );
  const hidden = root === undefined ? hiddenFailureIn(tree.nodes) : undefined;
  const run = runErrorOf(tree, (root ?? hidden)?.step);
  const cause = { ...run, errorClass: (WRAPPERS.has(run.errorClass) ? causeOf(root) : null) ?? run.errorClass };
  let lastSuccess = -Infinity;
  for (const { step, start, end } of tree.nodes) {
    const isCall = step.kind === "model" || step.kind === "tool";
    if (isCall && !step.failed && end !== null) lastSuccess = Math.max(lastSuccess, start);
  }

  const deepest: TreeNode[] = [];
  const passedUpTo = new Set<TreeNode | null>();
  for (const node of tree.nodes.toReversed()) {
    if (!passedUpTo.has(node)) {
      const isGotOver = endOf(node) <= lastSuccess;
      if (!node.step.failed || ![run, cause].some((thrown) => became(node.step, thrown, isGotOver))) continue;
      // Where the client says which failures are fatal, only its words can tie another to the run's.
      if (hidden !== undefined && node.step.error === null && !saysOfItself(node, "fatal")) continue;
      deepest.push(node);
    }
    passedUpTo.add(node.parent);
  }

  // Of several attempts the last one counts, and of steps that ran side by side the first to fail. A step whose parent
  // is missing lies somewhere below the root.
  const isTop = ({ parent }: TreeNode): number => Number(parent === null);
  const last = latest(deepest);
  const [step = null] = deepest
    .filter((node) => node === last || endOf(node) > (last?.start ?? 0))
    .sort((left, right) => endOf(left) - endOf(right) || isTop(left) - isTop(right) || left.start - right.start);
  return { step, errorClass: step?.step.errorClass ?? run.errorClass };
}

export function failureOrigin(tree: Tree): TreeNode | null {
  return failureIn(tree).step;
}
