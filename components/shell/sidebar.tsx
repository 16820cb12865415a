import { useQuery } from "@tanstack/react-query";
import clsx from "clsx";
import { Search } from "lucide-react";
import Link from "next/link";
import { usePathname } from "next/navigation";
import { useEffect, useState, type ReactNode } from "react";
import { OPEN_STATUSES } from "@/lib/proposal-statuses";
import { api } from "../api/client";
import { useViewer } from "../api/viewer";
import { Avatar } from "../ui/avatar";
import { Keys } from "../ui/keys";
import { Menu, type MenuItem } from "../ui/menu";
import { places } from "./places";
import { WorkspaceMenu } from "./workspace-menu";

const SETTLE_MS = 1000;

const itemClass =
  "flex items-center gap-2 rounded-md px-2 font-medium text-muted hover:bg-selected hover:text-ink max-md:h-10 max-md:flex-1 max-md:justify-center md:h-7.5";
const labelClass = "flex-1 truncate text-left max-md:sr-only";

/** On a phone it is a row of icons along the bottom. */
export function Sidebar({ menu, onSearch }: { menu: MenuItem[]; onSearch(): void }): ReactNode {
  const viewer = useViewer();
  const pathname = usePathname();
  const counts = useQuery(api.proposals.counts.queryOptions({}, { refetchInterval: 10_000 })).data;
  const waiting = counts && OPEN_STATUSES.reduce((sum, status) => sum + counts[status], 0);
  // The other pages load ahead of a click, once the one that was asked for has had its turn.
  const [isSettled, setSettled] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(true), SETTLE_MS);
    return () => clearTimeout(timer);
  }, []);
  return (
    <nav aria-label="Main" className="flex shrink-0 gap-0.5 p-1.5 max-md:border-t md:w-54 md:flex-col md:p-2.5">
      <a href="#main" className="floating fixed -top-20 left-2 px-3 py-2 focus:top-2">
        Skip to the page
      </a>
      <WorkspaceMenu />
      <button type="button" onClick={onSearch} className={clsx(itemClass, "md:mb-2")}>
        <Search />
        <span className={labelClass}>Search</span>
        <span aria-hidden className="flex max-md:hidden">
          <Keys keys="mod+k" />
        </span>
      </button>
      {places.map(({ href, label, icon: Icon }) => (
        <Link
          key={href}
          href={href}
          prefetch={isSettled}
          aria-current={`${pathname}/`.startsWith(`${href}/`) ? "page" : undefined}
          className={clsx(itemClass, "aria-[current]:bg-selected aria-[current]:text-ink")}
        >
          <Icon />
          <span className={labelClass}>{label}</span>
          {href === "/proposals" && Boolean(waiting) && (
            <span className="text-xs font-normal tabular-nums">{waiting}</span>
          )}
        </Link>
      ))}
      <Menu
        items={menu}
        trigger={
          <button type="button" className={clsx(itemClass, "md:mt-auto")}>
            <Avatar name={viewer.name} />
            <span className={labelClass}>{viewer.name}</span>
            <span className="text-xs font-normal capitalize max-md:hidden">{viewer.role}</span>
          </button>
        }
      />
    </nav>
  );
}
