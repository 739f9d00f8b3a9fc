import { choosePassword, chosenPassword } from "@/lib/access/sign-in/invitations";
import { publicRoute } from "@/lib/http/route";

export const POST = publicRoute({ body: chosenPassword }, ({ body }) => choosePassword(body));
