import { useQuery } from "@tanstack/react-query";
import { ArrowLeft, Ban, CircleAlert, LoaderCircle, Pencil } from "lucide-react";
import { useEffect, useState, type ReactNode } from "react";
import type { Proposal } from "@/lib/contracts/proposals";
import { EDITABLE_STATUSES } from "@/lib/proposal-statuses";
import { api, queryClient } from "../api/client";
import { useRefusal } from "../api/viewer";
import { Badge } from "../ui/badge";
import { Button } from "../ui/button";
import { useCommands } from "../ui/commands";
import { onDemand } from "../ui/on-demand";
import { Toolbar } from "../ui/page";
import { SideColumn } from "../ui/side-section";
import { Empty, Loading, Pending } from "../ui/states";
import { useDraft } from "../ui/use-draft";
import { Activity } from "./activity";
import type { SkillDraft } from "./edit-skill";
import { NextStep } from "./next-step";
import { RejectDialog } from "./reject-dialog";
import { Overlaps, SimilarProposals } from "./related";
import { ScanFindings } from "./scan-findings";
import { SkillText } from "./skill-text";
import { SourceEvents } from "./source-events";
import { Standing } from "./standing";
import { StatusBadge } from "./status-badge";

const EditSkill = onDemand(() => import("./edit-skill").then((module) => module.EditSkill), Loading);

const VerificationSection = onDemand(
  () => import("../verification/verification-section").then((module) => module.VerificationSection),
  Loading,
);

const POLL_MS: Partial<Record<Proposal["status"], number>> = { authoring: 200, verifying: 700 };

interface PaneActions {
  /** Keeps this proposal on screen, whatever arrives in the queue. */
  onHold(): void;
  onBack(): void;
  onDecided(): void;
}

function LoadedProposal({ proposal, onHold, onBack, onDecided }: PaneActions & { proposal: Proposal }): ReactNode {
  const { status, entry } = proposal;
  const [draft, setDraft] = useDraft<SkillDraft>(proposal.id);
  const [rejecting, setRejecting] = useState(false);
  const cannotEdit =
    useRefusal("proposals:write") ??
    (!EDITABLE_STATUSES.includes(status) && `It cannot be edited while it is ${status.replace("_", " ")}.`);
  const cannotReject =
    useRefusal("proposals:decide") ?? (["rejected", "merged"].includes(status) && `It has been ${status}.`);
  const reviewing = useQuery(api.proposals.review.queryOptions({ id: proposal.id }, { enabled: entry !== null }));
  const review = reviewing.data;
  const edit = (): void => {
    onHold();
    setDraft(draft ?? { version: proposal.version, text: entry! });
  };
  const editAs = (name: string): void => {
    onHold();
    setDraft({ version: proposal.version, text: (draft?.text ?? entry!).replace(/^name:.*$/m, `name: "${name}"`) });
  };
  const reject = (): void => {
    onHold();
    setRejecting(true);
  };
  useCommands("Proposal", [
    { label: "Edit the skill", keys: "e", blocked: cannotEdit, run: edit },
    { label: "Reject the proposal", keys: "r", blocked: cannotReject, run: reject },
  ]);
  // Authoring and verification end on the server, and the queue and its counts should follow at once.
  useEffect(() => void queryClient.invalidateQueries(undefined, { cancelRefetch: false }), [status, proposal.version]);

  return (
    <>
      <Toolbar>
        <Button look="ghost" icon={ArrowLeft} hint="Back to the queue" onClick={onBack} className="lg:hidden" />
        <h2 className="min-w-0 truncate pl-1 font-medium">{proposal.name ?? "Proposal"}</h2>
        <StatusBadge status={status} />
        {proposal.method === "model" ? (
          <Badge title="A model wrote the first draft">Model-written</Badge>
        ) : (
          <Badge title="Quoted from the session, with no model">Extractive</Badge>
        )}
        <div className="ml-auto flex gap-1.5">
          <Button icon={Pencil} hint="Edit the skill" keys="e" blocked={cannotEdit} onClick={edit}>
            Edit
          </Button>
          <Button
            look="danger"
            icon={Ban}
            hint="Reject, with a reason"
            keys="r"
            blocked={cannotReject}
            onClick={reject}
          >
            Reject
          </Button>
          <NextStep proposal={proposal} review={review} isEditing={draft !== null} onHold={onHold} />
        </div>
      </Toolbar>
      <Standing proposal={proposal} />
      {status === "authoring" && <Empty icon={LoaderCircle} title="Reading the session…" />}
      {status === "authoring_failed" && (
        <Empty icon={CircleAlert} title="No skill could be drafted">
          {proposal.reason}
        </Empty>
      )}
      {entry !== null && (
        <div className="flex min-h-0 flex-1 max-xl:flex-col max-xl:overflow-y-auto">
          <div className="flex min-w-0 flex-col max-xl:shrink-0 xl:flex-1">
            {draft ? (
              <EditSkill proposal={proposal} draft={draft} blocked={cannotEdit} onChange={setDraft} />
            ) : (
              <SkillText proposal={proposal} entry={entry} review={review} />
            )}
          </div>
          <SideColumn>
            {review ? <ScanFindings id={proposal.id} review={review} /> : <Pending queries={[reviewing]} />}
            <VerificationSection proposal={proposal} />
            {review && (
              <>
                <Overlaps review={review} blocked={cannotEdit} onUpdate={editAs} />
                <SimilarProposals proposal={proposal} review={review} />
              </>
            )}
            <SourceEvents proposal={proposal} />
            <Activity proposal={proposal} />
          </SideColumn>
        </div>
      )}
      {rejecting && <RejectDialog proposal={proposal} onClose={() => setRejecting(false)} onRejected={onDecided} />}
    </>
  );
}

export function ProposalPane({ id, ...actions }: PaneActions & { id: string }): ReactNode {
  const query = useQuery(
    api.proposals.get.queryOptions(
      { id },
      { refetchInterval: ({ state }) => (state.data && POLL_MS[state.data.status]) ?? 5000 },
    ),
  );
  return query.data ? <LoadedProposal proposal={query.data} {...actions} /> : <Pending queries={[query]} />;
}
