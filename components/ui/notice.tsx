import clsx from "clsx";
import { CircleAlert, CircleCheck, Info, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { tones, type Tone } from "./badge";

const ICONS = { neutral: Info, accent: Info, good: CircleCheck, warn: TriangleAlert, bad: CircleAlert };

interface NoticeProps {
  tone: Tone;
  /** Runs from edge to edge, under a toolbar. */
  banner?: boolean;
  actions?: ReactNode;
  children: ReactNode;
}

/** The server's messages set commands and names in backticks, as the CLI prints them. */
const withCode = (text: string): ReactNode =>
  text.split(/`([^`\n]+)`/).map((part, index) => (index % 2 === 1 ? <code key={index}>{part}</code> : part));

export function Notice({ tone, banner, actions, children }: NoticeProps): ReactNode {
  const Icon = ICONS[tone];
  return (
    <div
      role={tone === "bad" ? "alert" : "status"}
      className={clsx(
        "flex shrink-0 flex-wrap items-center gap-x-3 gap-y-2 py-2",
        banner ? "border-b px-4" : "rounded-md px-3",
        tones[tone],
      )}
    >
      <div className="flex min-w-0 flex-1 basis-64 gap-2">
        <Icon className="mt-0.5" />
        <div className="min-w-0 wrap-anywhere text-ink">
          {typeof children === "string" ? withCode(children) : children}
        </div>
      </div>
      {actions && <div className="flex flex-wrap gap-2 text-ink">{actions}</div>}
    </div>
  );
}
