import clsx from "clsx";
import { LoaderCircle, Upload } from "lucide-react";
import { useState, type DragEvent, type ReactElement } from "react";
import { Button } from "@/app/_ui/button";
import { Dialog } from "@/app/_ui/dialog";
import { Field, Select } from "@/app/_ui/field";
import { ImportResults } from "./import-results";
import type { Importer } from "./use-import";

export function DropZone({ project, importer }: { project: string; importer: Importer }): ReactElement {
  const [isOver, setIsOver] = useState(false);

  function onDrag(event: DragEvent): void {
    event.preventDefault();
    setIsOver(event.type === "dragover");
    if (event.type !== "drop") return;
    const dropped = [...event.dataTransfer.items].flatMap((item) => {
      const file = item.getAsFile();
      return file === null ? [] : { file, isFolder: item.webkitGetAsEntry()?.isDirectory ?? false };
    });
    void importer.add(project, dropped);
  }

  return (
    <label
      onDragOver={onDrag}
      onDragLeave={onDrag}
      onDrop={onDrag}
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
      <span className="font-medium">{importer.isBusy ? "Importing…" : "Drop an archive, or choose one"}</span>
      <span className="text-xs text-faint">A .zip, .tar or .tar.gz of one run folder or many</span>
      <input
        type="file"
        multiple
        className="sr-only"
        onChange={({ target }) => {
          void importer.add(
            project,
            [...(target.files ?? [])].map((file) => ({ file, isFolder: false })),
          );
          target.value = "";
        }}
      />
    </label>
  );
}

interface ImportDialogProps {
  projects: readonly string[];
  importer: Importer;
  /** The empty list has its own place to drop an archive, and so no button. */
  hasButton: boolean;
}

export function ImportDialog({ projects, importer, hasButton }: ImportDialogProps): ReactElement {
  const [project, setProject] = useState(projects[0] ?? "");
  const trigger = (
    <Button size="sm" icon={Upload}>
      Import
    </Button>
  );
  return (
    <Dialog
      title="Import runs"
      description="Each run is checked, and stored byte for byte."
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
