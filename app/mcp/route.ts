import { mcpRoute } from "@/lib/http/mcp";

export const POST = mcpRoute;
