import type { ReactElement, ReactNode } from "react";
import ReactMarkdown, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";

const PLUGINS = [remarkGfm];

// Run content is only ever text: an image is named and not loaded, and a heading does not join the page's outline.
const Heading = ({ children }: { children?: ReactNode }): ReactElement => <p className="heading">{children}</p>;
const COMPONENTS: Components = {
  img: ({ alt, src }) => (
    <span className="text-faint">[Image not loaded: {[alt, src].filter(Boolean).join(", ")}]</span>
  ),
  a: ({ href, children }) =>
    /^(https?:\/\/|mailto:)/i.test(href ?? "") ? (
      <a href={href} title={href} target="_blank" rel="noreferrer nofollow" className="link">
        {children}
      </a>
    ) : (
      <span>{children}</span>
    ),
  // Their markers go on the side where their own words begin.
  ul: ({ children }) => <ul dir="auto">{children}</ul>,
  ol: ({ start, children }) => (
    <ol dir="auto" start={start}>
      {children}
    </ol>
  ),
  blockquote: ({ children }) => <blockquote dir="auto">{children}</blockquote>,
  table: ({ children }) => (
    <div tabIndex={0} className="overflow-x-auto wrap-normal">
      <table>{children}</table>
    </div>
  ),
  input: ({ checked }) => <span>{checked ? "☑" : "☐"}</span>,
  ...Object.fromEntries(["h1", "h2", "h3", "h4", "h5", "h6"].map((tag) => [tag, Heading])),
};

export default function RenderedMarkdown({ text }: { text: string }): ReactElement {
  return (
    <ReactMarkdown remarkPlugins={PLUGINS} components={COMPONENTS}>
      {text}
    </ReactMarkdown>
  );
}
