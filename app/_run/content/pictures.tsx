import { useMemo, type ReactElement } from "react";
import type { Json } from "@/lib/json/value";
import { unwrapJson } from "@/lib/outline/conversation/parts";
import { Media } from "./media";
import { picturesIn } from "./pictures-in";

/** The images inside some data, such as a tool's screenshot. */
export function Pictures({ value }: { value: Json }): ReactElement | null {
  const pictures = useMemo(() => picturesIn(unwrapJson(value)), [value]);
  if (pictures.length === 0) return null;
  return (
    <div className="flex flex-wrap items-start gap-2">
      {pictures.map((base64, at) => (
        <Media key={at} part={{ type: "media", mediaType: "image", base64, url: null, name: "Image in the data" }} />
      ))}
    </div>
  );
}
