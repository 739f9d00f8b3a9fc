import { useState, type ReactElement } from "react";
import { buttonClass } from "@/app/_ui/button";
import { Field, Textarea } from "@/app/_ui/field";

const EXAMPLE = "version: 1\ndestinations:\n  browser: { kind: live, receives: usage }";

export function PolicyField(): ReactElement {
  const [text, setText] = useState("");
  return (
    <>
      <Field label="Telemetry policy" hint="provrun's policy, in YAML or JSON.">
        <Textarea
          name="policy"
          rows={8}
          required
          spellCheck={false}
          placeholder={EXAMPLE}
          value={text}
          onChange={(event) => setText(event.target.value)}
          className="font-mono text-xs"
        />
      </Field>
      <label
        className={buttonClass({
          size: "sm",
          className: "cursor-pointer self-start outline-accent has-focus-visible:outline-2",
        })}
      >
        Choose a file…
        <input
          type="file"
          accept=".yaml,.yml,.json"
          className="sr-only"
          onChange={(event) => event.target.files?.[0]?.text().then(setText)}
        />
      </label>
    </>
  );
}
