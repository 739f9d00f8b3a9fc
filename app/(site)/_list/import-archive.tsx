import clsx from "clsx";
import { LoaderCircle, Upload } from "lucide-react";
import { useState, useEffect, useEffectEvent, type ReactElement } from "react";
import { Button } from "@/app/_ui/button";
import { Dialog } from "@/app/_ui/dialog";
import { Field, Select } from "@/app/_ui/field";
import { uploadsOfDrop, uploadsOfFiles } from "./dropped";
import { ImportResults } from "./import-results";
import type { Importer } from "./use-import";

export function DropZone({ project, importer }: { project: string; importer: Importer }): ReactElement {
  const [isOver, setIsOver] = useState(false);

  return (
    <label
      onDragOver={() => setIsOver(true)}
      onDragLeave={() => setIsOver(false)}
      onDrop={() => setIsOver(false)}
      className={clsx(
        "relative flex cursor-pointer flex-col items-center gap-1 rounded-lg border border-dashed px-4 py-6 text-center outline-accent has-focus-visible:outline-2",
        isOver ? "border-accent bg-accent-soft" : "border-line-strong bg-sunken hover:border-accent",
      )}
    >
      {importer.isBusy ? (
        <LoaderCircle className="size-4 animate-spin text-accent" />
      ) : (
        <Upload className="size-4 text-faint" />
      )}
      <span className="font-medium">
        {importer.isBusy ? "Importing…" : "Drop files, a folder or an archive, or choose some"}
      </span>
      <span className="text-xs text-faint">
        Claude Code and Codex logs, OTLP JSON, Langfuse and LangSmith exports, ATIF, or provrun’s folders
      </span>
      <input
        type="file"
        multiple
        className="sr-only"
        onChange={({ target }) => {
          void importer.add(project, uploadsOfFiles([...(target.files ?? [])]));
          target.value = "";
        }}
      />
    </label>
  );
}

/** Files that are dropped anywhere on the page. */
function useFileDrop(onDrop: (dropped: DataTransfer) => void): void {
  const onDrag = useEffectEvent((event: DragEvent) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    if (event.type === "drop") onDrop(event.dataTransfer);
  });
  useEffect(() => {
    const stop = new AbortController();
    for (const type of ["dragover", "drop"] as const)
      addEventListener(type, (event) => onDrag(event), { signal: stop.signal });
    return () => stop.abort();
  }, []);
}

interface ImportDialogProps {
  projects: readonly string[];
  importer: Importer;
  /** The empty list has its own place to drop a file, and so no button. */
  hasButton: boolean;
}

export function ImportDialog({ projects, importer, hasButton }: ImportDialogProps): ReactElement {
  const [project, setProject] = useState(projects[0] ?? "");
  // With several projects, where the runs go decides who can read them, so that is asked first.
  useFileDrop((dropped) =>
    projects.length > 1 && hasButton && !importer.isOpen
      ? importer.setOpen(true)
      : void importer.add(project, uploadsOfDrop(dropped)),
  );
  const trigger = (
    <Button size="sm" icon={Upload} title="Import">
      <span className="max-2xl:sr-only">Import</span>
    </Button>
  );
  return (
    <Dialog
      title="Import runs"
      description="Importing a file again adds only what is new in it."
      trigger={hasButton ? trigger : undefined}
      open={importer.isOpen}
      onOpenChange={importer.setOpen}
    >
      {projects.length > 1 && (
        <Field label="Project" className="mb-4">
          <Select value={project} onChange={({ target }) => setProject(target.value)}>
            {projects.map((name) => (
              <option key={name}>{name}</option>
            ))}
          </Select>
        </Field>
      )}
      <DropZone project={project} importer={importer} />
      <ImportResults results={importer.results} />
    </Dialog>
  );
}
