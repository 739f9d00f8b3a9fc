import clsx from "clsx";
import type { ComponentProps, ReactElement } from "react";

/** Takes plain `<thead>`, `<tbody>` and `<tr>`, with Th and Td as cells. On a phone it scrolls sideways. */
export function Table({ label, className, ...rest }: ComponentProps<"table"> & { label: string }): ReactElement {
  return (
    <div role="region" aria-label={label} tabIndex={0} className="relative overflow-x-auto rounded-lg border">
      <table aria-label={label} {...rest} className={clsx("w-full text-left [&_tbody_tr]:border-t", className)} />
    </div>
  );
}

export function Th({ numeric, className, ...rest }: ComponentProps<"th"> & { numeric?: boolean }): ReactElement {
  return (
    <th
      scope="col"
      {...rest}
      className={clsx(
        "h-8 bg-sunken px-3 text-xs font-medium whitespace-nowrap text-faint",
        numeric && "text-right",
        className,
      )}
    />
  );
}

export function Td({ numeric, className, ...rest }: ComponentProps<"td"> & { numeric?: boolean }): ReactElement {
  return (
    <td {...rest} className={clsx("h-10 px-3", numeric && "text-right whitespace-nowrap tabular-nums", className)} />
  );
}
