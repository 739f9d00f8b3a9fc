import type { ReactElement } from "react";
import type * as z from "zod";
import { projectPath } from "@/app/_ui/paths";
import type { UserViewer } from "@/lib/access/viewer";
import { orNotFound, pageViewer, type QueryProps } from "@/lib/http/page";
import type { Level } from "@/lib/levels/level";
import { scopeOf } from "@/lib/reader/scope";
import { whyAddressIsBad } from "../../_address/bad-address";

export interface ProjectProps<More = object> extends QueryProps {
  params: Promise<{ project: string } & More>;
}

/** What a page of a project starts with. `path` is the rest of its address. */
export async function openProject(
  { params, searchParams }: ProjectProps,
  path: string,
): Promise<{ viewer: UserViewer; project: string; level: Level }> {
  const { project } = await params;
  const viewer = await pageViewer(projectPath(project) + path, await searchParams);
  return { viewer, project, level: (await orNotFound(scopeOf(viewer, { project }))).get(project) as Level };
}

/** `whyAddressIsBad`, for a page that `openProject` has opened. */
export async function mistakeIn(
  { params, searchParams }: ProjectProps,
  path: string,
  schema: z.ZodObject,
): Promise<ReactElement | null> {
  return whyAddressIsBad(projectPath((await params).project) + path, await searchParams, schema);
}
