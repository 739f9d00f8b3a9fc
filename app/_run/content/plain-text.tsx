import type { ReactElement } from "react";
import { useClipped } from "./long-text";

const FIRST_CHARACTERS = 12_000;

/** Words as they were sent. Only a model's reply is meant as Markdown. */
export function PlainText({ text }: { text: string }): ReactElement {
  const { shown, more } = useClipped(text, FIRST_CHARACTERS);
  return (
    <div>
      <p dir="auto" className="bidi-lines leading-[1.6] wrap-anywhere whitespace-pre-wrap">
        {shown}
      </p>
      {more}
    </div>
  );
}
