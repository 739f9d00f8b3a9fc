import { changePassword, passwordChange } from "@/lib/access/sign-in/account";
import { route } from "@/lib/http/route";

export const PUT = route({ body: passwordChange }, ({ viewer, body }) => changePassword(viewer, body));
