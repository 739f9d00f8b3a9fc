import clsx from "clsx";
import { Component, memo, type ReactElement, type ReactNode } from "react";
import ReactMarkdown, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";
import { useClipped } from "./long-text";

/** Past this the parser would hold the page up, and the text is shown as it is. */
const LONGEST_MARKDOWN = 12_000;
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
  input: ({ checked }) => <span>{checked ? "☑" : "☐"}</span>,
  ...Object.fromEntries(["h1", "h2", "h3", "h4", "h5", "h6"].map((tag) => [tag, Heading])),
};

/** Quotes nested thousands deep overflow the parser's stack. */
class OrPlain extends Component<{ plain: ReactNode; children: ReactNode }, { failed: boolean }> {
  override state = { failed: false };

  static getDerivedStateFromError(): { failed: boolean } {
    return { failed: true };
  }

  override render(): ReactNode {
    return this.state.failed ? this.props.plain : this.props.children;
  }
}

export const Markdown = memo(function Markdown({ text, typing }: { text: string; typing?: boolean }): ReactElement {
  const { shown, more } = useClipped(text, LONGEST_MARKDOWN);
  const plain = <p>{shown}</p>;
  return (
    <div>
      <div dir="auto" className={clsx("markdown", typing && "typing")}>
        {shown.length > LONGEST_MARKDOWN ? (
          plain
        ) : (
          <OrPlain plain={plain}>
            <ReactMarkdown remarkPlugins={PLUGINS} components={COMPONENTS}>
              {shown}
            </ReactMarkdown>
          </OrPlain>
        )}
      </div>
      {more}
    </div>
  );
});
