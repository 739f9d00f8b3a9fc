/** @type {import("next").NextConfig} */
const config = {
  output: "standalone",
  poweredByHeader: false,
  serverExternalPackages: ["@libsql/client", "libsql", "pg", "@prisma/client"],
  images: { unoptimized: true },
  // Pages get their headers from proxy.ts. What the API sends is data, and must never run as a page.
  headers: () => [
    {
      source: "/api/:path*",
      headers: [
        { key: "Content-Security-Policy", value: "default-src 'none'; frame-ancestors 'none'" },
        { key: "X-Content-Type-Options", value: "nosniff" },
      ],
    },
  ],
  // `npm run typecheck` does this; repeating it would only slow the first start.
  typescript: { ignoreBuildErrors: true },
  experimental: {
    turbopackFileSystemCacheForBuild: true,
    // Loading every route ahead would hold up the first page, and keep in memory routes that a site never uses.
    preloadEntriesOnStart: false,
  },
};

export default config;
