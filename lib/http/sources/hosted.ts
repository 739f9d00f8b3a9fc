// Next's bundler puts a getter between any two modules, and its copy of the write path would be compiled apart from
// the one that seals runs. So the routes of outside protocols run in the command's copy of the code.
import { singleton } from "../../site/singleton";
import type * as handlers from "./handlers";
import type { SourceHandler } from "./source-route";

type Load = () => Promise<typeof handlers>;

const host = singleton<{ load?: Load }>("source-handlers", () => ({}));

/** Call it before the server listens. */
export function hostSources(load: Load): void {
  let loaded: ReturnType<Load> | undefined;
  host().load = () => (loaded ??= load());
}

export type HandlerName = keyof typeof handlers;

export function hosted(name: HandlerName): SourceHandler {
  return async (request, context) => {
    const { load } = host();
    if (load === undefined) throw new Error("The site was started without its command. Use `runglass serve`.");
    return (await load())[name](request, context);
  };
}
