import * as z from "zod";
import { linkList, listLinks } from "@/lib/access/links/manage";
import { route } from "@/lib/http/route";
import { flag } from "@/lib/http/run-params";

export const GET = route(
  { query: z.object({ all: flag.describe("Everyone's links, for an admin.") }), response: linkList },
  async ({ viewer, query }) => ({ links: await listLinks(viewer, query.all ? "all" : "own") }),
);
