import { signOutEverywhere } from "@/lib/access/sign-in/account";
import { route } from "@/lib/http/route";

export const DELETE = route({}, ({ viewer }) => signOutEverywhere(viewer));
