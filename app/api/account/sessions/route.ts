import { signOutEverywhere } from "@/lib/access/account";
import { route } from "@/lib/http/route";

export const DELETE = route({}, ({ viewer }) => signOutEverywhere(viewer));
