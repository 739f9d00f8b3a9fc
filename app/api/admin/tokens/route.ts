import { listTokens, tokenList } from "@/lib/access/token-list";
import { adminRoute } from "@/lib/http/admin-route";

export const GET = adminRoute({ response: tokenList }, async ({ viewer }) => ({
  tokens: await listTokens(viewer, "managed"),
}));
