import { skipToken, useQuery } from "@tanstack/react-query";
import { GitCompareArrows, Pin } from "lucide-react";
import Link from "next/link";
import { useState, type ReactNode } from "react";
import type { Session } from "@/lib/contracts/sessions";
import { useVersion } from "../agent/use-version";
import { api } from "../api/client";
import { Button, buttonClass } from "../ui/button";
import { Dialog } from "../ui/dialog";
import { onDemand } from "../ui/on-demand";
import { Loading, Pending } from "../ui/states";

const VersionDiff = onDemand(() => import("../agent/version-diff").then((module) => module.VersionDiff), Loading);

interface DifferenceProps {
  id: string;
  agent: NonNullable<Session["agent"]>;
  /** Without it, a draft is set against the version that it changes. */
  newer: number | undefined;
  onClose(): void;
}

function Difference({ id, agent, newer, onClose }: DifferenceProps): ReactNode {
  const whole = useQuery(api.sessions.retrieve.queryOptions({ id }));
  const [base, latest] = [useVersion(agent.id, agent.version), useVersion(agent.id, newer ?? agent.version)];
  const pinned = base.data && whole.data && { ...base.data, ...whole.data.agent };
  return (
    <Dialog
      wide
      title={
        newer ? `From this session’s configuration to v${newer}` : `From v${agent.version} to this session’s draft`
      }
      description="A session keeps the configuration that it began with. Fork it to go on with another version."
      onClose={onClose}
    >
      <div className="flex min-h-20 flex-col border-t bg-panel">
        {pinned && latest.data ? (
          <VersionDiff before={newer ? pinned : latest.data} after={newer ? latest.data : pinned} />
        ) : (
          <Pending queries={[whole, base, latest]} />
        )}
      </div>
    </Dialog>
  );
}

export function useLatestVersion({ agent }: Session): number | undefined {
  return useQuery(api.agents.head.queryOptions(agent ? { id: agent.id } : skipToken, { refetchInterval: 10_000 })).data
    ?.version;
}

export function PinnedVersion({ session }: { session: Session }): ReactNode {
  const { id, agent, run } = session;
  const latest = useLatestVersion(session) ?? 0;
  const [open, setOpen] = useState<{ newer: number | undefined }>();
  if (!agent) return null;
  return (
    <>
      <Link
        prefetch={false}
        href={`/agents/${agent.id}?tab=history&version=${agent.version}`}
        className={`${buttonClass("ghost")} max-sm:hidden`}
      >
        <Pin />
        Pinned to v{agent.version}
      </Link>
      {run?.is_draft && (
        <Button icon={GitCompareArrows} onClick={() => setOpen({ newer: undefined })}>
          The draft’s changes
        </Button>
      )}
      {latest > agent.version && (
        <Button icon={GitCompareArrows} hint="See what changed" onClick={() => setOpen({ newer: latest })}>
          v{latest} is newer
        </Button>
      )}
      {open && <Difference id={id} agent={agent} newer={open.newer} onClose={() => setOpen(undefined)} />}
    </>
  );
}
