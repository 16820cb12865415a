import { useEffect, useEffectEvent, useRef, useState, type ReactNode } from "react";
import { toast } from "sonner";
import type { Agent } from "@/lib/contracts/agents";
import { oneLine } from "@/lib/text/characters";
import { useViewer } from "../api/viewer";
import { Button } from "../ui/button";
import { Dialog } from "../ui/dialog";
import { Notice } from "../ui/notice";
import { onDemand } from "../ui/on-demand";
import type { InstructionDraft } from "./use-instruction-draft";
import { textOf } from "./use-version";

const DiffView = onDemand(() => import("../ui/diff-view").then((module) => module.DiffView));

interface NewerVersionProps {
  latest: Agent;
  state: InstructionDraft;
  onMerge(): void;
}

/** Tells of a save made elsewhere. With no draft, the editor has already moved to it. */
export function NewerVersion({ latest, state: { draft, baseText, isStale }, onMerge }: NewerVersionProps): ReactNode {
  const { author, message, via } = latest.change;
  const isMine = author.id === useViewer().id;
  const saved = `${isMine ? "You" : author.name} saved v${latest.version}`;
  const [comparing, setComparing] = useState(false);

  const announced = useRef(latest.version);
  const announce = useEffectEvent(
    () => !draft && !(isMine && via === "browser") && toast(`${saved}. You now see that version.`),
  );
  useEffect(() => {
    if (announced.current !== latest.version) announce();
    announced.current = latest.version;
  }, [latest.version]);

  if (!isStale || !draft) return null;
  const actions = (
    <>
      <Button onClick={() => setComparing(true)}>See what changed</Button>
      <Button onClick={onMerge}>Merge</Button>
    </>
  );
  return (
    <>
      <Notice tone="accent" banner actions={actions}>
        <strong className="font-medium">{saved}</strong> while you were editing
        {message && `: “${oneLine(message, 120)}”`}. Your draft is intact.
      </Notice>
      {comparing && (
        <Dialog
          wide
          title={`Changes from v${draft.baseVersion} to v${latest.version}`}
          onClose={() => setComparing(false)}
        >
          <div className="flex min-h-20 flex-col border-t bg-panel">
            <DiffView before={baseText!} after={textOf(latest)} />
          </div>
        </Dialog>
      )}
    </>
  );
}
