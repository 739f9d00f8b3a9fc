import { invitation, invited, inviteUsers } from "@/lib/access/sign-in/invitations";
import { adminRoute } from "@/lib/http/admin-route";

export const POST = adminRoute({ body: invitation, response: invited, status: 201 }, ({ viewer, body }) =>
  inviteUsers(viewer, body),
);
