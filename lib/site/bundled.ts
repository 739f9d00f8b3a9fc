import path from "node:path";

/** The path of something that the build puts in `dist`. The `runglass` bin says where that is. */
export function bundledPath(name: string): string {
  return path.resolve(/* turbopackIgnore: true */ process.env.RUNGLASS_DIST ?? "dist", name);
}
