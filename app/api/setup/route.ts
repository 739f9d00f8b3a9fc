import { completeSetup, firstAdmin } from "@/lib/access/sign-in/setup";
import { publicRoute } from "@/lib/http/route";

export const POST = publicRoute({ body: firstAdmin }, ({ body }) => completeSetup(body));
