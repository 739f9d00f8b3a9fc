// Builds sdk/dist: the tracer and the feed reader, each as a module and as CommonJS, with types.
import { writeFileSync } from "node:fs";
import { generateDtsBundle } from "dts-bundle-generator";
import { build } from "esbuild";

const ENTRIES = { index: "sdk/src/index.ts", feed: "sdk/src/feed/index.ts" };
const shared = { entryPoints: ENTRIES, outdir: "sdk/dist", bundle: true, platform: "node", target: "es2022" } as const;

await build({ ...shared, format: "esm" });
await build({ ...shared, format: "cjs", outExtension: { ".js": ".cjs" } });

const types = generateDtsBundle(
  Object.values(ENTRIES).map((filePath) => ({ filePath, output: { noBanner: true, exportReferencedTypes: false } })),
  { preferredConfigPath: "tsconfig.json" },
);
for (const [index, name] of Object.keys(ENTRIES).entries()) {
  for (const extension of ["d.ts", "d.cts"]) writeFileSync(`sdk/dist/${name}.${extension}`, types[index] ?? "");
}
