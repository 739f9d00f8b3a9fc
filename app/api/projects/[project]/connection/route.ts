import * as z from "zod";
import { route } from "@/lib/http/route";
import { connection, connectionOf } from "@/lib/features/connect/connection";

export const GET = route({ params: z.object({ project: z.string() }), response: connection }, ({ viewer, params }) =>
  connectionOf(viewer, params.project),
);
