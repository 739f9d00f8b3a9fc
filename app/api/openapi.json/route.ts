import { openApiDocument, type RouteFiles } from "@/lib/http/openapi";
import { publicRoute } from "@/lib/http/route";
import { settings } from "@/lib/site/settings";

export const dynamic = "force-dynamic";

// The bundler finds the routes, so a new one is in the document without being listed anywhere.
const modules = import.meta.glob(
  ["/app/api/**/route.ts", "!**/openapi.json/**", "!**/api/auth/**", "!**/api/agent/**", "!**/api/public/**"],
  { eager: true },
) as RouteFiles;
const files = Object.fromEntries(
  Object.entries(modules).map(([file, exported]) => [file.replace("/app", ""), exported]),
);

export const GET = publicRoute({}, async () => openApiDocument(files, settings().url));
