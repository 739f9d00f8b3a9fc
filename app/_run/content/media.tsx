import { Paperclip } from "lucide-react";
import { useEffect, useRef, useState, type ReactElement } from "react";
import { formatBytes } from "@/app/_ui/format";
import type { MediaPart } from "@/lib/outline/conversation/message";

// Not SVG, which can hold scripts and load remote content.
const PICTURES = /^image(\/(png|jpe?g|gif|webp|avif))?$/;

export function isPicture(mediaType: string | null): boolean {
  return PICTURES.test(mediaType ?? "");
}

export function bytesOf(base64: string): Uint8Array<ArrayBuffer> {
  const binary = atob(base64);
  return new Uint8Array(binary.length).map((_, at) => binary.charCodeAt(at));
}

function Attachment({ part }: { part: MediaPart }): ReactElement {
  const size = part.base64 === null ? null : formatBytes(Math.floor(part.base64.length * 0.75));
  const where = part.url === null ? null : `${part.url.slice(0, 300)} (not loaded)`;
  return (
    <p className="flex w-fit items-start gap-2 rounded-md border bg-sunken px-2.5 py-1.5 text-xs wrap-anywhere text-muted">
      <Paperclip className="mt-0.5 size-3 shrink-0" />
      {[part.name, part.mediaType ?? "File", size, where].filter(Boolean).join(" · ")}
    </p>
  );
}

function Picture({ part, base64 }: { part: MediaPart; base64: string }): ReactElement {
  const image = useRef<HTMLImageElement>(null);
  const [unreadable, setUnreadable] = useState(false);
  const [large, setLarge] = useState(false);

  // Through a blob, so that megabytes of encoded text stay out of the page.
  useEffect(() => {
    const element = image.current;
    if (element === null) return;
    try {
      const url = URL.createObjectURL(new Blob([bytesOf(base64)], { type: "image/png" }));
      element.src = url;
      return () => URL.revokeObjectURL(url);
    } catch {
      element.dispatchEvent(new Event("error"));
    }
  }, [base64]);

  if (unreadable) return <Attachment part={part} />;
  return (
    <button
      type="button"
      aria-pressed={large}
      onClick={() => setLarge(!large)}
      className="w-fit overflow-hidden rounded-lg border"
    >
      {/* eslint-disable-next-line @next/next/no-img-element -- a blob, whose size is not known */}
      <img
        ref={image}
        alt={part.name ?? "Image in the message"}
        onError={() => setUnreadable(true)}
        className={large ? undefined : "max-h-40"}
      />
    </button>
  );
}

export function Media({ part }: { part: MediaPart }): ReactElement {
  return part.base64 !== null && isPicture(part.mediaType) ? (
    <Picture part={part} base64={part.base64} />
  ) : (
    <Attachment part={part} />
  );
}
