import { skipToken, useQuery } from "@tanstack/react-query";
import { Sparkles } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import type { Session, Suggestion } from "@/lib/contracts/sessions";
import { formatCost, formatCount, formatDuration, formatNumber } from "@/lib/format";
import { oneLine } from "@/lib/text/characters";
import { api } from "../api/client";
import { StatusBadge } from "../proposals/status-badge";
import { LazyRunFacts } from "../run/lazy";
import { SessionLinks, sourceNames } from "../sessions/session-links";
import { Badge } from "../ui/badge";
import { Properties, Scroll, Section } from "../ui/page";
import { Time } from "../ui/time";
import { AgentLink } from "./agent-link";
import { MarkBadge } from "./note-badges";
import { tokenRows } from "./token-rows";
import { useNotes } from "./use-notes";

function explain({ skill_worthy, counts }: Suggestion): string {
  const calls = formatCount(counts.tool_calls, "tool call");
  if (!skill_worthy) return `With ${calls} and no recovery from a failure, there is little to learn here.`;
  const recoveries = counts.failures_followed_by_success;
  return recoveries > 0
    ? `It made ${calls}, and after ${formatCount(recoveries, "failure")} the same tool went on to work.`
    : `It took ${calls}.`;
}

function Skills({ session: { id, suggestion } }: { session: Session }): ReactNode {
  const proposals = useQuery(api.proposals.list.queryOptions({ session_id: id, limit: 5 })).data?.data ?? [];
  const badge = suggestion.skill_worthy ? (
    <Badge tone="accent" icon={Sparkles}>
      Skill-worthy
    </Badge>
  ) : (
    <Badge>Not skill-worthy</Badge>
  );
  return (
    <Section title="Skill" aside={badge} className="p-4">
      <p>
        {explain(suggestion)} <span className="text-muted">This is judged from counts alone.</span>
      </p>
      {proposals.map((proposal) => (
        <Link
          key={proposal.id}
          href={`/proposals?id=${proposal.id}`}
          className="-mx-2 flex h-7 items-center gap-2 rounded-md px-2 hover:bg-subtle"
        >
          <span className="flex-1 truncate">{proposal.name ?? "Proposal"}</span>
          <StatusBadge status={proposal.status} />
        </Link>
      ))}
    </Section>
  );
}

function Relatives({ session: { id, source, subagent_of } }: { session: Session }): ReactNode {
  const parent = useQuery(api.sessions.get.queryOptions(subagent_of ? { id: subagent_of } : skipToken)).data;
  const children = useQuery(api.sessions.list.queryOptions({ subagent_of: id, order: "asc", limit: 10 })).data;
  const all = children?.next_page && (
    <Link href={`/sessions?parent=${id}`} className="link text-xs">
      Show all
    </Link>
  );
  return (
    <>
      {(parent || (source.parent_id !== null && !subagent_of)) && (
        <Section title="Subagent of" className="p-4">
          {parent ? (
            <SessionLinks sessions={[parent]} />
          ) : (
            <p className="text-muted">A session that has not been imported.</p>
          )}
        </Section>
      )}
      {children && children.data.length > 0 && (
        <Section title="Subagents" aside={all} className="p-4">
          <SessionLinks sessions={children.data} />
        </Section>
      )}
    </>
  );
}

function Notes({ id }: { id: string }): ReactNode {
  const notes = useNotes(id).filter(({ position }) => position !== null);
  if (notes.length === 0) return null;
  return (
    <Section title="Notes and marks" className="gap-0.5! p-4">
      {notes.map(({ id: key, position, mark, text, author }) => (
        <Link
          key={key}
          href={`?event=${position}`}
          prefetch={false}
          className="-mx-2 flex h-7 items-center gap-2 rounded-md px-2 hover:bg-subtle"
        >
          {mark && <MarkBadge mark={mark} />}
          <span className="flex-1 truncate">{oneLine(text, 200)}</span>
          <span className="max-w-32 truncate text-xs text-muted">{author.name}</span>
        </Link>
      ))}
    </Section>
  );
}

export function Overview({ session }: { session: Session }): ReactNode {
  const { totals, source } = session;
  return (
    <Scroll label="Overview" className="divide-y">
      <h2 className="flex h-10 items-center px-4 font-medium">Overview</h2>
      <div className="p-4">
        <Properties
          rows={{
            Began: <Time at={session.created_at} />,
            Lasted: formatDuration(Date.parse(session.updated_at) - Date.parse(session.created_at)),
            Agent: <AgentLink session={session} />,
            Model: session.model,
            Harness: session.run?.harness !== "model" && session.run?.harness,
            Source: sourceNames[source.format] ?? source.format,
            Erased: session.erased_receipts > 0 && formatCount(session.erased_receipts, "receipt"),
            "Source id": <code className="verbatim">{source.id}</code>,
          }}
        />
      </div>
      {session.run && <LazyRunFacts id={session.id} />}
      <Section title="Totals" className="p-4">
        <Properties
          rows={{
            "Model calls": formatNumber(totals.model_calls),
            "Tool calls": formatNumber(totals.tool_calls),
            "…failed or denied": totals.failed_tool_calls > 0 && (
              <span className="text-bad">{formatNumber(totals.failed_tool_calls)}</span>
            ),
            ...tokenRows(totals),
            Cost: totals.cost_usd === null ? "Unknown" : formatCost(totals.cost_usd),
          }}
        />
      </Section>
      <Notes id={session.id} />
      <Skills session={session} />
      <Relatives session={session} />
    </Scroll>
  );
}
