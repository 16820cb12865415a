"use client";

import { skipToken, useQuery } from "@tanstack/react-query";
import { ArrowLeftRight } from "lucide-react";
import { parseAsInteger, parseAsString, useQueryStates } from "nuqs";
import { useMemo, type ReactNode } from "react";
import type { Session } from "@/lib/contracts/sessions";
import { api } from "../api/client";
import { useOutline } from "../session/use-outline";
import { useSession } from "../session/use-session";
import { Button } from "../ui/button";
import { PageHeader } from "../ui/page";
import { Pending } from "../ui/states";
import { ChooseSession } from "./choose-session";
import { pairEvents, type Side } from "./pair-events";
import { PairedRows } from "./paired-rows";
import { figuresOf } from "./side-figures";
import { SideSummary } from "./side-summary";

const parsers = { a: parseAsString, b: parseAsString, from: parseAsInteger, row: parseAsInteger };

function hrefOf(sides: { a?: string | null; b?: string | null }): string {
  const given = Object.entries(sides).filter((entry): entry is [string, string] => Boolean(entry[1]));
  return `/sessions/compare?${new URLSearchParams(given)}`;
}

interface LoadedSide {
  session: Session | undefined;
  side: Side | undefined;
  queries: Parameters<typeof Pending>[0]["queries"];
}

function useSide(id: string, seq: number | null): LoadedSide {
  const session = useSession(id);
  const outline = useOutline(id);
  const start = useQuery(api.sessions.locate.queryOptions(seq ? { id, seq } : skipToken));
  const looks = outline.isComplete ? outline.looks : undefined;
  const from = seq ? start.data && (start.data.position ?? Infinity) : 0;
  const side = useMemo(() => (looks && from !== undefined ? { looks, from } : undefined), [looks, from]);
  return { session: session.data, side, queries: [session, outline, ...(seq ? [start] : [])] };
}

function Comparison({
  a,
  b,
  from,
  onShowAll,
}: {
  a: string;
  b: string;
  from: number | null;
  onShowAll(): void;
}): ReactNode {
  const [left, right] = [useSide(a, from), useSide(b, from)];
  const pairs = useMemo(() => left.side && right.side && pairEvents(left.side, right.side), [left.side, right.side]);
  const pending = <Pending queries={[...left.queries, ...right.queries]} />;
  if (!left.session || !right.session) return pending;
  const hasFork = Boolean(left.session.run?.fork_of ?? right.session.run?.fork_of);
  if (hasFork && !pairs) return pending;
  const first = figuresOf(left.session, hasFork ? left.side : undefined);
  const second = figuresOf(right.session, hasFork ? right.side : undefined);
  return (
    <>
      <div className="grid shrink-0 grid-cols-2 divide-x border-b">
        <SideSummary letter="A" session={left.session} figures={first} changeHref={hrefOf({ b })} />
        <SideSummary letter="B" session={right.session} figures={second} baseline={first} changeHref={hrefOf({ a })} />
      </div>
      {pairs ? (
        <PairedRows ids={{ a, b }} pairs={pairs}>
          {from !== null && (
            <Button look="ghost" onClick={onShowAll} className="ml-auto">
              Show what came before receipt {from}
            </Button>
          )}
        </PairedRows>
      ) : (
        pending
      )}
    </>
  );
}

export function ComparePage(): ReactNode {
  const [{ a, b, from }, set] = useQueryStates(parsers);
  return (
    <>
      <PageHeader parent={{ href: "/sessions", label: "Sessions" }} title="Compare">
        {a && b && (
          <Button icon={ArrowLeftRight} onClick={() => void set({ a: b, b: a, row: null })}>
            Swap
          </Button>
        )}
      </PageHeader>
      {a && b ? (
        <Comparison key={`${a} ${b}`} {...{ a, b, from }} onShowAll={() => void set({ from: null, row: null })} />
      ) : (
        <ChooseSession
          question={a || b ? "Compare it with which session?" : "Which session comes first?"}
          hrefOf={(id) => hrefOf(a ? { a, b: id } : { a: id, b })}
        />
      )}
    </>
  );
}
