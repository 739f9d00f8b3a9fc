import { changePassword, passwordChange } from "@/lib/access/account";
import { route } from "@/lib/http/route";

export const PUT = route({ body: passwordChange }, ({ viewer, body }) => changePassword(viewer, body));
