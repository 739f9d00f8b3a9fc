import { createdLink, linkList, newLink } from "@/lib/access/links/manage";
import { route } from "@/lib/http/route";
import { runParams } from "@/lib/http/run-params";
import { linksOfRun, shareRun } from "@/lib/features/links/share-run";

export const GET = route({ params: runParams, response: linkList }, async ({ viewer, params }) => ({
  links: await linksOfRun(viewer, params),
}));

export const POST = route(
  { params: runParams, body: newLink, response: createdLink, status: 201 },
  ({ viewer, params, body }) => shareRun(viewer, params, body),
);
