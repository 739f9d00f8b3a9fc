import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";

// Next would compress each script again for every browser that asks, on the cores that are drawing the page.
const CHUNK_TYPES = { js: "application/javascript; charset=UTF-8", css: "text/css; charset=UTF-8" };
const PACKED_CHUNKS = Object.entries(process.env.NODE_ENV === "production" ? CHUNK_TYPES : {}).map(
  ([ending, type]) => ({
    type,
    asked: {
      source: `/_next/static/chunks/:name.${ending}`,
      has: [{ type: "header", key: "accept-encoding", value: "(?:.*, ?)?gzip(?:,.*)?" }],
    },
  }),
);

async function packChunks({ distDir }) {
  const folder = `${distDir}/static/chunks`;
  for (const name of readdirSync(folder).filter((each) => each.split(".").at(-1) in CHUNK_TYPES))
    writeFileSync(`${folder}/${name}.gz`, gzipSync(readFileSync(`${folder}/${name}`), { level: 9 }));
}

/** @type {import("next").NextConfig} */
const config = {
  output: "standalone",
  poweredByHeader: false,
  serverExternalPackages: ["@libsql/client", "libsql", "pg", "@prisma/client"],
  // A link's preview must be in the page's head for every chat program, and not only for those that Next knows.
  htmlLimitedBots: /.*/,
  images: { unoptimized: true },
  // Pages get their headers from proxy.ts. What the API sends is data, and must never run as a page.
  headers: () => [
    // Under the other paths that proxy.ts leaves alone, a wrong address is answered with the "not found" page.
    {
      source: "/((?:v1|langsmith|k|_next)/.*|mcp|metrics)",
      headers: [{ key: "Content-Security-Policy", value: "frame-ancestors 'none'" }],
    },
    {
      source: "/api/:path*",
      headers: [
        { key: "Content-Security-Policy", value: "default-src 'none'; frame-ancestors 'none'" },
        { key: "X-Content-Type-Options", value: "nosniff" },
      ],
    },
    ...PACKED_CHUNKS.map(({ asked, type }) => ({
      ...asked,
      headers: [
        { key: "Content-Encoding", value: "gzip" },
        { key: "Content-Type", value: type },
        { key: "Vary", value: "Accept-Encoding" },
      ],
    })),
  ],
  rewrites: () => ({
    beforeFiles: PACKED_CHUNKS.map(({ asked }) => ({ ...asked, destination: `${asked.source}.gz` })),
  }),
  compiler: { runAfterProductionCompile: packChunks },
  // `npm run typecheck` does this; repeating it would only slow the first start.
  typescript: { ignoreBuildErrors: true },
  experimental: {
    turbopackFileSystemCacheForBuild: true,
    // Over HTTP/1.1 a browser fetches six files at a time, and each costs it more than a few kB of script do.
    turbopackChunking: { minChunkSize: 100_000, maxMergeChunkSize: 200_000 },
    // Loading every route ahead would hold up the first page, and keep in memory routes that a site never uses.
    preloadEntriesOnStart: false,
  },
};

export default config;
