import { useMutation } from "@tanstack/react-query";
import { ArrowLeft, Download, History } from "lucide-react";
import Link from "next/link";
import { useState, type ReactNode } from "react";
import { toast } from "sonner";
import type { Agent } from "@/lib/contracts/agents";
import type { Evaluation } from "@/lib/contracts/evals";
import { visible } from "@/lib/text/characters";
import { api } from "../api/client";
import { VerdictBadge } from "../evals/badges";
import { EvaluateButton } from "../evals/evaluate-button";
import { Button } from "../ui/button";
import { useCommands } from "../ui/commands";
import { Select } from "../ui/fields";
import { FormDialog } from "../ui/form";
import { Notice } from "../ui/notice";
import { Toolbar } from "../ui/page";
import { downloadFrom } from "../ui/save-file";
import { Pending } from "../ui/states";
import { useWriteRefusal } from "./ownership";
import { rememberVersion, useVersion } from "./use-version";
import { VersionDiff } from "./version-diff";
import { VersionSessions } from "./version-sessions";

function Restore({
  latest,
  earlier,
  onClose,
}: {
  latest: Agent;
  earlier: Agent;
  onClose(restored?: true): void;
}): ReactNode {
  const restore = useMutation(
    api.agents.restore.mutationOptions({
      onSuccess(saved, { version }) {
        rememberVersion(saved);
        toast.success(
          saved.version === version ? `v${version} already has that content` : `Restored as v${saved.version}`,
        );
        onClose(true);
      },
    }),
  );
  return (
    <FormDialog
      title={`Restore v${earlier.version}`}
      description={`This makes a new version, with these changes from v${latest.version}. No version is deleted.`}
      exhibit={<VersionDiff before={latest} after={earlier} />}
      action={`Restore as v${latest.version + 1}`}
      submission={restore}
      onClose={() => onClose()}
      onSubmit={() => restore.mutate({ id: latest.id, version: latest.version, from_version: earlier.version })}
    />
  );
}

interface VersionComparisonProps {
  latest: Agent;
  version: number;
  verdict: Evaluation | undefined;
  /** 0 is an empty page. */
  against: number;
  onAgainst(version: number): void;
  onBack(): void;
}

export function VersionComparison({
  latest,
  version,
  verdict,
  against,
  onAgainst,
  onBack,
}: VersionComparisonProps): ReactNode {
  const chosen = useVersion(latest.id, version);
  const other = useVersion(latest.id, against || undefined);
  const [restoring, setRestoring] = useState(false);
  const isLoaded = chosen.data?.version === version && (against === 0 || other.data?.version === against);
  const blocked = useWriteRefusal(latest) ?? (version === latest.version && "This is the current version.");
  useCommands("History", [{ label: `Restore v${version}`, blocked, run: () => setRestoring(true) }]);

  const pair = [against === 0 ? undefined : other.data, chosen.data];
  const [before, after] = against < version ? pair : pair.toReversed();
  const others = Array.from({ length: latest.version }, (_, index) => latest.version - index).filter(
    (each) => each !== version,
  );
  return (
    <>
      <Toolbar>
        <Button look="ghost" icon={ArrowLeft} hint="Back to the versions" onClick={onBack} className="lg:hidden" />
        <h2 className="pl-1 font-medium">
          {against === 0 ? `v${version}` : `v${Math.min(against, version)} → v${Math.max(against, version)}`}
        </h2>
        {verdict && (
          <Link href={`/evals/${verdict.id}`} className="flex items-center gap-1.5 text-xs">
            <VerdictBadge evaluation={verdict} />
            <span className="link">Report</span>
          </Link>
        )}
        <Select
          label="Compare with"
          value={against}
          onChange={(event) => onAgainst(Number(event.target.value))}
          className="ml-auto"
        >
          {others.map((each) => (
            <option key={each} value={each}>
              Compare with v{each}
            </option>
          ))}
          <option value={0}>Whole text</option>
        </Select>
        <Button
          look="ghost"
          icon={Download}
          hint={`Download v${version} as a project`}
          onClick={() => downloadFrom(`/v1/agents/${latest.id}/project?version=${version}`)}
        />
        <EvaluateButton latest={latest} version={version} />
        <Button icon={History} blocked={blocked} onClick={() => setRestoring(true)}>
          Restore v{version}
        </Button>
      </Toolbar>
      {!isLoaded || !chosen.data ? (
        <Pending queries={against === 0 ? [chosen] : [chosen, other]} />
      ) : (
        <>
          {chosen.data.change.unguarded && (
            <Notice tone="warn" banner>
              v{version} was written without naming the version that it was based on, so it may have replaced an edit
              that its author never saw.
            </Notice>
          )}
          {chosen.data.change.message && (
            <p className="shrink-0 border-b px-4 py-2.5 wrap-anywhere">{visible(chosen.data.change.message)}</p>
          )}
          <VersionDiff before={before} after={after!} />
          <VersionSessions id={latest.id} version={version} />
          {restoring && (
            <Restore
              latest={latest}
              earlier={chosen.data}
              onClose={(restored) => {
                setRestoring(false);
                if (restored) onBack();
              }}
            />
          )}
        </>
      )}
    </>
  );
}
