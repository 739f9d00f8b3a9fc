import type { ReactElement, ReactNode } from "react";

/** A card of `Setting` rows. */
export function Settings({ children }: { children: ReactNode }): ReactElement {
  return <dl className="divide-y rounded-lg border bg-surface shadow-control">{children}</dl>;
}

interface SettingProps {
  name: string;
  /** The button that changes it, for those who may. */
  action?: ReactNode;
  /** How it stands, in a sentence. */
  children: ReactNode;
}

export function Setting({ name, action, children }: SettingProps): ReactElement {
  return (
    <div className="grid grid-cols-[minmax(0,1fr)_auto] items-baseline gap-x-4 gap-y-1 px-4 py-3 sm:grid-cols-[9rem_minmax(0,1fr)_auto]">
      <dt className="font-medium">{name}</dt>
      <dd className="text-muted wrap-anywhere max-sm:order-last max-sm:col-span-2">{children}</dd>
      <dd className="-my-1">{action}</dd>
    </div>
  );
}
