"use client";

import { useQuery } from "@tanstack/react-query";
import { Archive, Copy, Download, FolderUp, ListTree, Pencil, Play } from "lucide-react";
import { useRouter } from "next/navigation";
import { parseAsStringLiteral, useQueryState } from "nuqs";
import { useMemo, useState, type ReactNode } from "react";
import type { Agent } from "@/lib/contracts/agents";
import { api } from "../api/client";
import { usePreloaded, type Preloaded } from "../api/use-preloaded";
import { useRefusal } from "../api/viewer";
import { UploadProject } from "../project/upload-project";
import { RuleBased } from "../run/badges";
import { LazyStartSession } from "../run/lazy";
import { Badge } from "../ui/badge";
import { Button } from "../ui/button";
import { useCommands } from "../ui/commands";
import { copyText } from "../ui/copy";
import { Menu, type MenuItem } from "../ui/menu";
import { onDemand } from "../ui/on-demand";
import { PageHeader } from "../ui/page";
import { downloadFrom } from "../ui/save-file";
import { Loading, Pending } from "../ui/states";
import { Switcher } from "../ui/switcher";
import { EditDetails } from "./edit-details";
import { Instructions } from "./instructions";
import { ArchiveAgent, OwnerNotice, useWriteRefusal } from "./ownership";
import { rememberVersion, useVersion } from "./use-version";

const History = onDemand(() => import("./history").then((module) => module.History), Loading);
const EvalsTab = onDemand(() => import("../evals/evals-tab").then((module) => module.EvalsTab), Loading);
const ProjectTab = onDemand(() => import("../project/project-tab").then((module) => module.ProjectTab), Loading);

const COLLEAGUE_POLL_MS = 1500;
const parent = { href: "/agents", label: "Agents" };
const tabs = [
  { value: "instructions", label: "Instructions" },
  { value: "history", label: "History" },
  { value: "project", label: "Project" },
  { value: "evals", label: "Evals" },
] as const;
const tabParser = parseAsStringLiteral(tabs.map(({ value }) => value))
  .withDefault("instructions")
  .withOptions({ history: "push" });

function LoadedAgent({ latest }: { latest: Agent }): ReactNode {
  const router = useRouter();
  const [tab, setTab] = useQueryState("tab", tabParser);
  const [dialog, setDialog] = useState<"details" | "upload" | "archive" | "start">();
  const close = (): void => setDialog(undefined);
  const blocked = useWriteRefusal(latest);
  const cannotStart = useRefusal("sessions:write") ?? (latest.archived_at !== null && "This agent is archived.");
  const start = (): void => setDialog("start");
  const items: MenuItem[] = [
    { label: "Start a session", icon: Play, keys: "r", blocked: cannotStart, run: start },
    { label: "Edit name, model and other details", icon: Pencil, blocked, run: () => setDialog("details") },
    { label: "Upload a project", icon: FolderUp, blocked, run: () => setDialog("upload") },
    { label: "Download as a project", icon: Download, run: () => downloadFrom(`/v1/agents/${latest.id}/project`) },
    { label: "Show its sessions", icon: ListTree, run: () => router.push(`/sessions?agent=${latest.id}`) },
    { label: "Copy the agent’s id", icon: Copy, run: () => void copyText(latest.id) },
    { label: "Archive", icon: Archive, blocked, run: () => setDialog("archive") },
  ];
  useCommands("Agent", [
    ...tabs.map(({ value, label }, index) => ({
      label: `Show ${label.toLowerCase()}`,
      keys: `${index + 1}`,
      run: () => void setTab(value),
    })),
    ...items,
  ]);
  const switcher = (
    <Switcher label="Part of the agent" value={tab} options={[...tabs]} onChange={(value) => void setTab(value)} />
  );
  return (
    <>
      <PageHeader
        parent={parent}
        title={latest.name}
        badges={
          <>
            <Badge>v{latest.version}</Badge>
            <span className="contents max-sm:hidden">
              <RuleBased harness={latest.harness} />
            </span>
          </>
        }
      >
        <div className="max-sm:hidden">{switcher}</div>
        <Button
          icon={Play}
          hint="Run this agent"
          keys="r"
          blocked={cannotStart}
          onClick={start}
          className="max-md:hidden"
        >
          Start a session
        </Button>
        <Menu items={items} />
      </PageHeader>
      <div className="border-b px-3 py-1.5 sm:hidden">{switcher}</div>
      <OwnerNotice latest={latest} />
      {tab === "instructions" && <Instructions latest={latest} />}
      {tab === "history" && <History latest={latest} />}
      {tab === "project" && <ProjectTab latest={latest} />}
      {tab === "evals" && <EvalsTab latest={latest} />}
      {dialog === "start" && <LazyStartSession latest={latest} onClose={close} />}
      {dialog === "details" && <EditDetails latest={latest} onClose={close} />}
      {dialog === "upload" && <UploadProject latest={latest} onClose={close} />}
      {dialog === "archive" && <ArchiveAgent latest={latest} onClose={close} />}
    </>
  );
}

function FetchedAgent({ id }: { id: string }): ReactNode {
  const head = useQuery(
    api.agents.head.queryOptions(
      { id },
      { staleTime: 0, refetchInterval: ({ state }) => (state.data ? COLLEAGUE_POLL_MS : false) },
    ),
  );
  const latest = useVersion(id, head.data?.version);
  // These two change without a new version.
  const { owner = null, archived_at = null } = head.data ?? {};
  const agent = useMemo(() => latest.data && { ...latest.data, owner, archived_at }, [latest.data, owner, archived_at]);
  if (agent) return <LoadedAgent key={agent.id} latest={agent} />;
  return (
    <>
      <PageHeader parent={parent} title="Agent" />
      <Pending queries={head.data ? [latest] : [head]} />
    </>
  );
}

export function AgentPage({ id, first }: { id: string; first: Preloaded<Agent> }): ReactNode {
  return usePreloaded(first, rememberVersion) ? <FetchedAgent id={id} /> : <Loading />;
}
