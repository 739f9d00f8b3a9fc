"use client";

import { Eraser } from "lucide-react";
import type { ReactElement } from "react";
import { MenuItem } from "@/app/_ui/menu";
import { projectPath, withQuery } from "@/app/_ui/paths";

export function EraseItem({ run }: { run: { project: string; id: string } }): ReactElement {
  return (
    <MenuItem icon={Eraser} href={`${withQuery(`${projectPath(run.project)}/privacy`, { run: run.id })}#erase`}>
      Erase or delete this run
    </MenuItem>
  );
}
