import { Download, Paperclip } from "lucide-react";
import type { ReactElement } from "react";
import { Button } from "@/app/_ui/button";
import { formatBytes } from "@/app/_ui/format";
import { CutAtEnd } from "@/app/_ui/one-line";
import type { Attachment } from "@/lib/outline/conversation/attachments";
import { Block } from "./block";
import { LongText } from "./long-text";
import { bytesOf, isPicture, Media } from "./media";

/** As a type that no browser opens, since a page or an SVG could run a script as this site. */
function save({ name, mediaType, text, base64 }: Attachment): void {
  const ending = mediaType === "text/plain" ? "txt" : /\/([a-z\d]{2,4})$/.exec(mediaType)?.[1];
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text ?? bytesOf(base64 ?? "")], { type: "application/octet-stream" }));
  link.download = ending === undefined ? name : `${name}.${ending}`;
  link.click();
  URL.revokeObjectURL(link.href);
}

function File({ file }: { file: Attachment }): ReactElement {
  const { name, mediaType, size, text, base64 } = file;
  return (
    <li className="flex flex-col gap-2 px-3 py-2">
      <div className="flex min-h-7 items-center gap-2">
        <Paperclip className="size-3.5 shrink-0 text-faint" />
        <span className="truncate">
          <CutAtEnd>{name}</CutAtEnd>
        </span>
        <span className="min-w-0 flex-1 truncate text-xs text-faint">
          {mediaType} · {formatBytes(size)}
        </span>
        {(text ?? base64) === null ? (
          <span className="text-xs text-warn">Too large to store</span>
        ) : (
          <Button
            size="sm"
            variant="ghost"
            icon={Download}
            aria-label={`Download ${name}`}
            onClick={() => save(file)}
          />
        )}
      </div>
      {text && <LongText text={text} className="text-muted" />}
      {base64 && isPicture(mediaType) && <Media part={{ type: "media", mediaType, base64, url: null, name }} />}
    </li>
  );
}

export function Attachments({ files }: { files: readonly Attachment[] }): ReactElement | null {
  if (files.length === 0) return null;
  return (
    <Block title="Attachments">
      <ul className="divide-y rounded-lg border">
        {files.map((file) => (
          <File key={file.key} file={file} />
        ))}
      </ul>
    </Block>
  );
}
