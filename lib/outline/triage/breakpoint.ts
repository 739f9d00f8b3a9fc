import { stringifyJson } from "../../json/stringify";
import type { GraphStop } from "../graph-stop";
import { bodyAt, type ReadPayload } from "../tree/read-bodies";
import type { Tree } from "../tree/tree";
import { replyOfStep } from "../turn/reply";

/** A node whose result comes from a cache leaves no step. It shows by a reply that the last round neither had nor gave. */
export async function wentOnUnseen({ nodes }: Tree, stop: GraphStop, read: ReadPayload): Promise<boolean> {
  const last = nodes.filter(({ step }) => stop.nodes.some(({ id }) => id === step.id));
  const graph = last[0]?.parent;
  const reply = graph ? replyOfStep(await bodyAt(graph, read))?.text : null;
  if (!reply) return false;
  // A reply may be put together from several parts, so only its beginning is looked for.
  const words = /^[\p{L}\p{N} ]{1,40}/u.exec(reply)?.[0] ?? "";
  for (const node of [...last, ...nodes.filter((each) => each.parent === graph && !last.includes(each))]) {
    if (stringifyJson((await bodyAt(node, read)) ?? null).includes(words)) return false;
  }
  return true;
}
