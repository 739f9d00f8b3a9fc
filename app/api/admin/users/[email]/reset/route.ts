import * as z from "zod";
import { createResetLink } from "@/lib/access/sign-in/invitations";
import { adminRoute } from "@/lib/http/admin-route";

export const POST = adminRoute(
  { params: z.object({ email: z.string() }), response: z.object({ url: z.string() }), status: 201 },
  async ({ viewer, params }) => ({ url: await createResetLink(viewer, params.email) }),
);
