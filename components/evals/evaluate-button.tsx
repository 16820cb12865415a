import { ClipboardCheck } from "lucide-react";
import { useState, type ReactNode } from "react";
import { useRefusal } from "../api/viewer";
import { Button, type Look } from "../ui/button";
import { useCommands } from "../ui/commands";
import { dialogOnDemand } from "../ui/on-demand";
import type { EvaluateProps } from "./evaluate-dialog";

const EvaluateDialog = dialogOnDemand(() => import("./evaluate-dialog").then((module) => module.EvaluateDialog));

interface EvaluateButtonProps extends EvaluateProps {
  look?: Look;
  blocked?: string | false | undefined;
}

export function EvaluateButton({ look, blocked: reason, ...subject }: EvaluateButtonProps): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const { latest, version = latest.version, draft } = subject;
  const label = draft ? "Evaluate the draft" : `Evaluate v${version}`;
  const blocked = useRefusal("sessions:write") ?? (latest.archived_at ? "This agent is archived." : reason);
  const run = (): void => setOpen(true);
  useCommands("Agent", [{ label, keys: "e", blocked, run }]);
  return (
    <>
      <Button
        {...{ look, blocked }}
        icon={ClipboardCheck}
        aria-label={label}
        hint="Run its scenarios"
        keys="e"
        onClick={run}
        className="max-sm:px-0"
      >
        <span className="max-sm:hidden">{label}</span>
      </Button>
      {isOpen && <EvaluateDialog {...subject} onClose={() => setOpen(false)} />}
    </>
  );
}
