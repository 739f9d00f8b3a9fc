/** @type {import("next").NextConfig} */
const config = {
  output: "standalone",
  poweredByHeader: false,
  serverExternalPackages: ["@libsql/client", "libsql", "pg", "@prisma/client"],
  images: { unoptimized: true },
  // `npm run typecheck` does this; repeating it would only slow the first start.
  typescript: { ignoreBuildErrors: true },
  experimental: { turbopackFileSystemCacheForBuild: true },
};

export default config;
