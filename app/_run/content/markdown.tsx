import clsx from "clsx";
import { Component, lazy, memo, Suspense, type ReactElement, type ReactNode } from "react";
import { withBoldClosed } from "@/app/_ui/markdown-text";
import { useInBrowser } from "@/app/_ui/time";
import { useClipped } from "./long-text";

/** Past this the parser would hold the page up, and the text is shown as it is. */
const LONGEST_MARKDOWN = 12_000;

// The parser is the run page's largest library, and the first rows should not wait for it.
const RenderedMarkdown = lazy(() => import("./rendered-markdown"));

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
  const inBrowser = useInBrowser();
  const plain = <p>{shown}</p>;
  const waiting = <p className="appear-late [animation-delay:600ms]!">{shown}</p>;
  return (
    <div>
      <div dir="auto" className={clsx("markdown", typing && "typing")}>
        {shown.length > LONGEST_MARKDOWN ? (
          plain
        ) : (
          <OrPlain plain={plain}>
            <Suspense fallback={waiting}>
              {inBrowser ? <RenderedMarkdown text={typing ? withBoldClosed(shown) : shown} /> : waiting}
            </Suspense>
          </OrPlain>
        )}
      </div>
      {more}
    </div>
  );
});
