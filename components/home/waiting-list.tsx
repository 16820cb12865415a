import { useQuery } from "@tanstack/react-query";
import { Inbox, MessageCircleQuestion, Server, type LucideIcon } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import type { Page } from "@/lib/contracts/contract";
import type { Session } from "@/lib/contracts/sessions";
import { api } from "../api/client";
import { StatusBadge } from "../proposals/status-badge";
import { titleOf } from "../sessions/session-links";
import { Badge } from "../ui/badge";
import { Pending } from "../ui/states";
import { Time } from "../ui/time";

const SHOWN = 5;
const options = { refetchInterval: 10_000 };
const rowClass = "flex h-10 items-center gap-2.5 px-3 hover:bg-subtle focus-visible:-outline-offset-2";

function Row({
  href,
  icon: Icon,
  title,
  at,
  children,
}: {
  href: string;
  icon: LucideIcon;
  title: string;
  at: string;
  children: ReactNode;
}): ReactNode {
  return (
    <li>
      <Link href={href} prefetch={false} className={rowClass}>
        <Icon className="text-muted" />
        <span className="truncate font-medium">{title}</span>
        {children}
        <Time at={at} className="ml-auto text-xs text-muted max-sm:hidden" />
      </Link>
    </li>
  );
}

function More({ href, children }: { href: string; children: ReactNode }): ReactNode {
  return (
    <li>
      <Link href={href} className={`${rowClass} text-accent`}>
        {children}
      </Link>
    </li>
  );
}

interface SessionRowsProps {
  page: Page<Session>;
  icon: LucideIcon;
  need: string;
  status: string;
}

function SessionRows({ page, icon, need, status }: SessionRowsProps): ReactNode {
  return (
    <>
      {page.data.map((session) => (
        <Row
          key={session.id}
          href={`/sessions/${session.id}`}
          icon={icon}
          title={titleOf(session)}
          at={session.updated_at}
        >
          <Badge tone="warn">Needs {need}</Badge>
        </Row>
      ))}
      {page.next_page && <More href={`/sessions?status=${status}`}>All sessions that need {need}</More>}
    </>
  );
}

export function WaitingList(): ReactNode {
  const proposals = useQuery(
    api.proposals.list.queryOptions({ statuses: ["drafted", "verified"], limit: SHOWN }, options),
  );
  const sessions = useQuery(api.sessions.list.queryOptions({ statuses: ["waiting"], limit: SHOWN }, options));
  const stalled = useQuery(api.sessions.list.queryOptions({ needs_runner: true, limit: SHOWN }, options));
  if (!proposals.data || !sessions.data || !stalled.data) return <Pending queries={[proposals, sessions, stalled]} />;
  if ([proposals.data, sessions.data, stalled.data].every(({ data }) => data.length === 0))
    return <p className="rounded-lg border px-4 py-2.5 text-muted">Nothing is waiting for you.</p>;
  return (
    <ul className="divide-y overflow-hidden rounded-lg border">
      <SessionRows page={sessions.data} icon={MessageCircleQuestion} need="an answer" status="waiting" />
      <SessionRows page={stalled.data} icon={Server} need="a runner" status="needs_runner" />
      {proposals.data.data.map(({ id, name, status, updated_at }) => (
        <Row key={id} href={`/proposals?id=${id}`} icon={Inbox} title={name ?? "Proposal"} at={updated_at}>
          <StatusBadge status={status} />
        </Row>
      ))}
      {proposals.data.next_page && <More href="/proposals">All proposals</More>}
    </ul>
  );
}
