import clsx from "clsx";
import { CircleAlert, CircleCheck, Info, TriangleAlert, type LucideIcon } from "lucide-react";
import type { ReactElement, ReactNode } from "react";
import { TONES, type Tone } from "./badge";

const ICONS: Record<Tone, LucideIcon> = {
  neutral: Info,
  accent: Info,
  good: CircleCheck,
  warn: TriangleAlert,
  bad: CircleAlert,
};

interface NoticeProps {
  tone?: Tone;
  icon?: LucideIcon;
  title?: string;
  action?: ReactNode;
  className?: string;
  children?: ReactNode;
}

export function Notice({ tone = "neutral", icon, title, action, className, children }: NoticeProps): ReactElement {
  const Icon = icon ?? ICONS[tone];
  return (
    <div
      role={tone === "bad" ? "alert" : "note"}
      className={clsx("flex items-start gap-2.5 rounded-lg px-3 py-2.5", TONES[tone], className)}
    >
      <Icon className="mt-0.5 size-4 shrink-0" />
      <div className="min-w-0 flex-1 wrap-anywhere">
        {title && <p className="font-medium">{title}</p>}
        {children && <div className={tone === "neutral" ? undefined : "text-ink"}>{children}</div>}
      </div>
      {action && <div className="-my-1 self-center">{action}</div>}
    </div>
  );
}
