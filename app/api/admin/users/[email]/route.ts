import * as z from "zod";
import { changeUser, removeUser, userChange } from "@/lib/access/user-changes";
import { adminRoute } from "@/lib/http/admin-route";

const params = z.object({ email: z.string() });

export const PATCH = adminRoute({ params, body: userChange }, ({ viewer, params, body }) =>
  changeUser(viewer, params.email, body),
);

export const DELETE = adminRoute({ params }, ({ viewer, params }) => removeUser(viewer, params.email));
