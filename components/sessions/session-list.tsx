"use client";

import { CalendarClock, ListTree, SearchX, ShieldCheck, Upload } from "lucide-react";
import { useState, type ReactNode } from "react";
import type { Page } from "@/lib/contracts/contract";
import type { Session } from "@/lib/contracts/sessions";
import { client } from "../api/client";
import { rememberFirstPage, usePages } from "../api/use-pages";
import { usePreloaded, type Preloaded } from "../api/use-preloaded";
import { useRefusal } from "../api/viewer";
import { DropZone } from "../imports/drop-zone";
import { importFiles } from "../imports/import-queue";
import { LazyVerifyDialog } from "../session/lazy";
import { Button } from "../ui/button";
import { chooseFiles } from "../ui/choose-files";
import { useCommands } from "../ui/commands";
import { Copyable } from "../ui/copy";
import { Menu, type MenuItem } from "../ui/menu";
import { PageHeader } from "../ui/page";
import { LinkList } from "../ui/paged-list";
import { Empty, Loading } from "../ui/states";
import { RetentionDialog } from "./retention-dialog";
import { Hit, useSearch } from "./search-hits";
import { SessionFilters, useSessionFilter, type SessionFilter } from "./session-filters";
import { SessionRow } from "./session-row";

const chooseTranscripts = (): void => void chooseFiles({ multiple: true }).then(importFiles);

function NoSessions(): ReactNode {
  const blocked = useRefusal("sessions:write");
  return (
    <Empty
      icon={ListTree}
      title="No sessions yet"
      actions={
        <Button look="primary" blocked={blocked} onClick={chooseTranscripts}>
          Choose transcripts
        </Button>
      }
    >
      <p className="mb-3">Drop Claude Code, Codex, ATIF or OTLP files anywhere on this page, or follow a folder:</p>
      <Copyable what="the command" text="docket import --watch ~/.claude/projects" />
      <p className="my-3">Or point an OpenTelemetry exporter here, with an API key:</p>
      <Copyable what="the address" text={`${location.origin}/v1/traces`} />
    </Empty>
  );
}

function Sessions({ filter }: { filter: SessionFilter }): ReactNode {
  // A filter looks at each subagent by itself.
  const input = { ...filter.input, nested: !filter.isActive };
  const pages = usePages(["sessions", input], (page) => client.sessions.list.query({ ...input, page }), 5000);
  const empty = filter.isActive ? (
    <Empty
      icon={SearchX}
      title="No session matches"
      actions={<Button onClick={() => void filter.set(null)}>Clear the filters</Button>}
    />
  ) : (
    <NoSessions />
  );
  return (
    <LinkList
      label="Sessions"
      noun="session"
      pages={pages}
      rowHeight={45}
      empty={empty}
      hrefOf={({ id }) => `/sessions/${id}`}
    >
      {(session) => <SessionRow session={session} isNested={input.nested && session.subagent_of !== null} />}
    </LinkList>
  );
}

function Found({ filter }: { filter: SessionFilter }): ReactNode {
  const { list, notice } = useSearch({ ...filter.input, q: filter.values.q });
  return (
    <>
      {notice}
      <LinkList {...list} hrefOf={({ session_id, position }) => `/sessions/${session_id}?event=${position}`}>
        {(hit) => (
          <span className="flex flex-col gap-0.5 py-2.5">
            <Hit hit={hit} showsSession />
          </span>
        )}
      </LinkList>
    </>
  );
}

export function SessionList({ first }: { first: Preloaded<Page<Session>> }): ReactNode {
  const isReady = usePreloaded(first, (page) => rememberFirstPage(["sessions", { nested: true }], page));
  const filter = useSessionFilter();
  const blocked = useRefusal("sessions:write");
  const [open, setOpen] = useState<"verify" | "retention" | null>(null);
  const close = (): void => setOpen(null);
  const items: MenuItem[] = [
    { label: "Verify an export", icon: ShieldCheck, run: () => setOpen("verify") },
    { label: "Retention", icon: CalendarClock, run: () => setOpen("retention") },
  ];
  useCommands("Sessions", [{ label: "Import transcripts", keys: "i", blocked, run: chooseTranscripts }, ...items]);
  return (
    <>
      <PageHeader title="Sessions">
        <Button
          icon={Upload}
          hint="Choose files, or drop them on this page"
          keys="i"
          blocked={blocked}
          onClick={chooseTranscripts}
        >
          Import
        </Button>
        <Menu items={items} />
      </PageHeader>
      <SessionFilters filter={filter} />
      {filter.values.q.trim() ? <Found filter={filter} /> : isReady ? <Sessions filter={filter} /> : <Loading />}
      <DropZone />
      {open === "verify" && <LazyVerifyDialog onClose={close} />}
      {open === "retention" && <RetentionDialog onClose={close} />}
    </>
  );
}
