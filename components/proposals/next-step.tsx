import { useMutation } from "@tanstack/react-query";
import { FlaskConical, GitBranch, GitMerge, GitPullRequestArrow, RefreshCw, type LucideIcon } from "lucide-react";
import { useState, type ComponentType, type ReactNode } from "react";
import { toast } from "sonner";
import type { Proposal, ProposalStatus } from "@/lib/contracts/proposals";
import type { Review } from "@/lib/contracts/review";
import { api } from "../api/client";
import { useRefusal } from "../api/viewer";
import { useSync } from "../skills/use-sync";
import { Button } from "../ui/button";
import { useCommands } from "../ui/commands";
import { dialogOnDemand } from "../ui/on-demand";
import { MergeDialog, RebaseDialog, SubmitDialog, type DecisionProps } from "./decision-dialogs";

const VerifyDialog = dialogOnDemand(() =>
  import("../verification/verify-dialog").then((module) => module.VerifyDialog),
);

const UNDER_WAY: Partial<Record<ProposalStatus, string>> = {
  authoring: "It is still being drafted.",
  verifying: "Its verification is still running.",
};

interface Step {
  label: string;
  keys: string;
  icon: LucideIcon;
  blocked: string | false | undefined;
  run(): void;
  busy?: boolean;
}

interface NextStepProps {
  proposal: Proposal;
  review: Review | undefined;
  isEditing: boolean;
  onHold(): void;
}

/** The one decision that moves a proposal on. While it cannot be made, it names what is missing. */
export function NextStep({ proposal, review, isEditing, onHold }: NextStepProps): ReactNode {
  const { status, submission } = proposal;
  const [opened, setOpened] = useState<{ Dialog: ComponentType<DecisionProps>; seen: Proposal }>();
  const sync = useSync();
  const retry = useMutation(api.proposals.retry.mutationOptions({ onError: ({ message }) => toast.error(message) }));
  const [cannotWrite, cannotDecide] = [useRefusal("proposals:write"), useRefusal("proposals:decide")];
  const open = (Dialog: ComponentType<DecisionProps>) => () => {
    onHold();
    setOpened({ Dialog, seen: proposal });
  };
  const unscanned = review?.version === proposal.version ? (review.scan.blocker ?? false) : "The scan has not loaded.";
  const unsaved = isEditing ? "Save or cancel your edit first." : undefined;

  function stepOf(): Step | undefined {
    if (status === "merged" || status === "rejected") return undefined;
    if (status === "stale")
      return { label: "Rebase", keys: "b", icon: GitBranch, blocked: cannotWrite ?? unsaved, run: open(RebaseDialog) };
    if (status === "authoring_failed") {
      const run = (): void => {
        onHold();
        retry.mutate({ id: proposal.id });
      };
      return { label: "Draft again", keys: "d", icon: RefreshCw, blocked: cannotWrite, busy: retry.isPending, run };
    }
    if (status !== "verified" && status !== "submitted") {
      const blocked = cannotWrite ?? unsaved ?? UNDER_WAY[status];
      return { label: "Verify", keys: "v", icon: FlaskConical, blocked, run: open(VerifyDialog) };
    }
    if (!submission) {
      const blocked = cannotWrite ?? unsaved ?? unscanned;
      return { label: "Submit", keys: "s", icon: GitPullRequestArrow, blocked, run: open(SubmitDialog) };
    }
    if (submission.is_local)
      return {
        label: "Merge",
        keys: "m",
        icon: GitMerge,
        blocked: cannotDecide ?? (!review && unscanned),
        run: open(MergeDialog),
      };
    const run = (): void => {
      onHold();
      sync.mutate({ id: submission.skill_source });
    };
    return { label: "Sync", keys: "y", icon: RefreshCw, blocked: cannotWrite, busy: sync.isPending, run };
  }
  const step = stepOf();
  useCommands("Proposal", step ? [step] : []);
  return (
    <>
      {step && (
        <Button
          look="primary"
          icon={step.icon}
          keys={step.keys}
          blocked={step.blocked}
          busy={step.busy}
          onClick={step.run}
        >
          {step.label}
        </Button>
      )}
      {opened && (
        <opened.Dialog
          seen={opened.seen}
          replaced={review?.replaces?.entry ?? ""}
          onClose={() => setOpened(undefined)}
        />
      )}
    </>
  );
}
