"use client";

import clsx from "clsx";
import { useDeferredValue, type ReactNode } from "react";
import type { Session } from "@/lib/contracts/sessions";
import { api, client, queryClient } from "../api/client";
import { usePreloaded, type Preloaded } from "../api/use-preloaded";
import { AddScenario } from "../evals/add-scenario";
import { RunBadges } from "../run/badges";
import { LazyChat, LazyReceiptSteps, LazyTrace } from "../run/lazy";
import { RunBar } from "../run/run-bar";
import { useRun } from "../run/use-run";
import { titleOf } from "../sessions/session-links";
import { useCommands } from "../ui/commands";
import { PageHeader, Toolbar } from "../ui/page";
import { Loading, Pending } from "../ui/states";
import { Switcher } from "../ui/switcher";
import { BrokenChain, ChainVerdict, useVerdict } from "./chain-verdict";
import { DraftSkill } from "./draft-skill";
import { EventViews } from "./event-views";
import { FailureSteps } from "./failure-steps";
import type { FirstScreen } from "./first-screen";
import { LazyEventDetail, LazyReceiptDetail, LazyReceiptTrace } from "./lazy";
import { Overview } from "./overview";
import { SessionMenu } from "./session-menu";
import { rememberFirstEvents } from "./use-events";
import { rememberFirstOutline } from "./use-outline";
import { useSelection, viewsOf, type View } from "./use-selection";
import { useSession } from "./use-session";

const parent = { href: "/sessions", label: "Sessions" };

const listsReceipts = (view: View): boolean => view === "receipts" || view === "trace";

function LoadedSession({ session }: { session: Session }): ReactNode {
  const { id } = session;
  const selection = useSelection(session);
  const views = viewsOf(session);
  const { view, event, receipt } = selection;
  const verdict = useVerdict(session, view === "receipts");

  /** The selection carries over to the other view. */
  const switchTo = async (next: View): Promise<void> => {
    if (next === view) return;
    if (listsReceipts(next) && event !== null) {
      const { data } = await client.sessions.timeline.query({ id, from: event, limit: 1 });
      selection.showReceipt(data[0]?.seq ?? null, next);
    } else if (listsReceipts(next)) {
      selection.showReceipt(receipt, next);
    } else if (next !== "overview" && next !== "chat" && receipt !== null) {
      selection.showEvent(
        (await queryClient.fetchQuery(api.sessions.receipt.queryOptions({ id, seq: receipt }))).event,
        next,
      );
    } else if (next === "timeline" || next === "waterfall") {
      selection.showEvent(event, next);
    } else selection.showView(next);
  };
  const showView = (next: View): void => void switchTo(next).catch(() => selection.showView(next));

  const detail =
    (view === "timeline" || view === "waterfall" || view === "chat") && event !== null ? (
      <LazyEventDetail id={id} position={event} selection={selection} />
    ) : listsReceipts(view) && receipt !== null ? (
      <>
        <LazyReceiptDetail id={id} seq={receipt} selection={selection} />
        {session.run && <LazyReceiptSteps session={session} seq={receipt} selection={selection} />}
      </>
    ) : undefined;

  useCommands("Session", [
    { label: "Show the timeline", keys: "1", run: () => showView("timeline") },
    { label: "Show the waterfall", keys: "2", run: () => showView("waterfall") },
    { label: "Show the receipts", keys: "3", run: () => showView("receipts") },
    ...(["chat", "trace"] as const)
      .filter((each) => views.includes(each))
      .map((each) => ({ label: `Show the ${each}`, keys: each.charAt(0), run: () => showView(each) })),
    { label: "Close the details", keys: "escape", blocked: !detail, run: () => selection.showView(view) },
  ]);

  // The list is what a link is opened for, so it is drawn first.
  const hasDrawnList = useDeferredValue(true, false);
  const coversList = detail !== undefined || view === "overview";
  return (
    <>
      <PageHeader parent={parent} title={titleOf(session)} badges={<RunBadges session={session} />}>
        <AddScenario session={session} />
        <DraftSkill session={session} />
        <SessionMenu session={session} />
      </PageHeader>
      {session.run && <RunBar session={session} selection={selection} />}
      <Toolbar>
        <Switcher
          label="View"
          value={view}
          tight={views.length > 4}
          onChange={showView}
          options={(
            [
              { value: "chat", label: "Chat" },
              { value: "trace", label: "Trace" },
              { value: "timeline", label: "Timeline", count: session.events },
              { value: "waterfall", label: "Waterfall" },
              { value: "receipts", label: "Receipts", count: session.totals.receipts },
              { value: "overview", label: "Overview", className: "lg:hidden" },
            ] as const
          ).filter(({ value }) => views.includes(value))}
        />
        <div className="flex flex-1 items-center justify-between gap-2">
          <FailureSteps session={session} selection={selection} />
          <ChainVerdict verdict={verdict} />
        </div>
      </Toolbar>
      <BrokenChain verdict={verdict} onShow={selection.showReceipt} />
      <div className="relative flex min-h-0 flex-1">
        <div className={clsx("flex min-w-0 flex-1 flex-col", coversList && "max-lg:invisible")}>
          {view === "chat" ? (
            <LazyChat session={session} selection={selection} />
          ) : view === "trace" ? (
            <LazyTrace session={session} selection={selection} />
          ) : view === "receipts" ? (
            <LazyReceiptTrace
              session={session}
              selection={selection}
              brokenAt={verdict.data?.ok === false ? verdict.data.seq : null}
            />
          ) : (
            <EventViews session={session} selection={selection} />
          )}
        </div>
        <div
          className={clsx(
            "flex flex-col bg-panel max-lg:absolute max-lg:inset-0 lg:w-[38%] lg:max-w-2xl lg:border-l",
            !coversList && (view === "waterfall" ? "hidden" : "max-lg:hidden"),
          )}
        >
          {detail ?? (hasDrawnList && <Overview session={session} />)}
        </div>
      </div>
    </>
  );
}

function FetchedSession({ id }: { id: string }): ReactNode {
  const query = useSession(id);
  // A run's state stands above its rows, and would push them down if it came later.
  const run = useRun(query.data?.run ? query.data.id : undefined);
  if (query.data && (!query.data.run || run.isFetched)) return <LoadedSession key={id} session={query.data} />;
  return (
    <>
      <PageHeader parent={parent} title="Session" />
      <Pending queries={[query]} />
    </>
  );
}

export function SessionPage({ id, first }: { id: string; first: Preloaded<FirstScreen> }): ReactNode {
  const isReady = usePreloaded(first, ({ session, run, events, outline }) => {
    queryClient.setQueryData(api.sessions.get.queryKey({ id }), session);
    if (run) queryClient.setQueryData(api.runs.get.queryKey({ id: session.id }), run);
    rememberFirstEvents(session.id, events);
    rememberFirstOutline(session.id, outline);
  });
  return isReady ? <FetchedSession id={id} /> : <Loading />;
}
