import clsx from "clsx";
import { LoaderCircle, Upload } from "lucide-react";
import { useState, type DragEvent, type ReactElement } from "react";
import { api } from "@/app/_ui/api";
import { Button } from "@/app/_ui/button";
import { Dialog } from "@/app/_ui/dialog";
import { Field, Select } from "@/app/_ui/field";
import { Notice } from "@/app/_ui/notice";
import { projectApiPath, withQuery } from "@/app/_ui/paths";
import { useAction } from "@/app/_ui/use-action";

export function DropZone({ project, onImported }: { project: string; onImported?: () => void }): ReactElement {
  const [isOver, setIsOver] = useState(false);
  const upload = useAction(async (files: File[], hasFolder = false) => {
    if (hasFolder) throw new Error("That is a folder. Compress it first, and drop the .zip or .tar.gz here.");
    for (const file of files)
      await api("POST", withQuery(`${projectApiPath(project)}/archives`, { name: file.name }), file);
    if (files.length > 0) onImported?.();
  });

  function onDrag(event: DragEvent): void {
    event.preventDefault();
    setIsOver(event.type === "dragover");
    if (event.type !== "drop") return;
    const { files, items } = event.dataTransfer;
    void upload.run(
      [...files],
      [...items].some((item) => item.webkitGetAsEntry()?.isDirectory),
    );
  }

  return (
    <div className="flex flex-col gap-2">
      <label
        onDragOver={onDrag}
        onDragLeave={onDrag}
        onDrop={onDrag}
        className={clsx(
          "relative flex cursor-pointer flex-col items-center gap-1 rounded-lg border border-dashed px-4 py-6 text-center outline-accent has-focus-visible:outline-2",
          isOver ? "border-accent bg-accent-soft" : "border-line-strong bg-sunken hover:border-accent",
        )}
      >
        {upload.busy ? (
          <LoaderCircle className="size-4 animate-spin text-accent" />
        ) : (
          <Upload className="size-4 text-faint" />
        )}
        <span className="font-medium">{upload.busy ? "Importing…" : "Drop an archive, or choose one"}</span>
        <span className="text-xs text-faint">A .zip, .tar or .tar.gz of one run folder or many</span>
        <input
          type="file"
          multiple
          disabled={upload.busy}
          className="sr-only"
          onChange={({ target }) => {
            void upload.run([...(target.files ?? [])]);
            target.value = "";
          }}
        />
      </label>
      {upload.error && <Notice tone="bad">{upload.error}</Notice>}
    </div>
  );
}

export function ImportDialog({ projects }: { projects: readonly string[] }): ReactElement {
  const [open, setOpen] = useState(false);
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
      trigger={trigger}
      open={open}
      onOpenChange={setOpen}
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
      <DropZone project={project} onImported={() => setOpen(false)} />
    </Dialog>
  );
}
