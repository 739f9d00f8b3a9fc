import { projectPath } from "@/app/_ui/paths";
import type { UserViewer } from "@/lib/access/viewer";
import { orNotFound, pageViewer, type QueryProps } from "@/lib/http/page";
import type { Level } from "@/lib/levels/level";
import { scopeOf } from "@/lib/reader/scope";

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
