import { useMutation } from "@tanstack/react-query";
import { Settings2, Sparkles } from "lucide-react";
import { useRouter } from "next/navigation";
import { useState, type ReactNode } from "react";
import { toast } from "sonner";
import type { Session } from "@/lib/contracts/sessions";
import { api } from "../api/client";
import { useRefusal } from "../api/viewer";
import { Button } from "../ui/button";
import { useCommands } from "../ui/commands";
import { dialogOnDemand } from "../ui/on-demand";

const DraftDialog = dialogOnDemand(() => import("../proposals/draft-dialog").then((module) => module.DraftDialog));

const WITH_OPTIONS = "Draft with a model, or from several sessions";

export function DraftSkill({ session }: { session: Session }): ReactNode {
  const router = useRouter();
  const create = useMutation(
    api.proposals.create.mutationOptions({
      onSuccess: ({ id }) => router.push(`/proposals?id=${id}`),
      onError: ({ message }) => toast.error(message),
    }),
  );
  const busy = create.isPending || create.isSuccess;
  const [isChoosing, setChoosing] = useState(false);
  const choose = (): void => setChoosing(true);
  const refusal = useRefusal("proposals:write");
  const blocked =
    refusal ??
    ((session.status === "running" && "This session is still running.") ||
      (session.totals.tool_calls === 0 && "This session has no tool calls to learn from."));
  const draft = (): void => create.mutate({ source_session_ids: [session.id] });
  useCommands("Session", [
    { label: "Draft a skill from this session", blocked: blocked || busy, run: draft },
    { label: WITH_OPTIONS, keys: "shift+d", blocked: refusal, run: choose },
  ]);
  return (
    <>
      <Button
        look={session.suggestion.skill_worthy ? "primary" : "plain"}
        icon={Sparkles}
        hint="Quotes what failed and what then worked. Uses no model"
        {...{ blocked, busy }}
        onClick={draft}
      >
        Draft a skill
      </Button>
      <Button
        icon={Settings2}
        hint={WITH_OPTIONS}
        keys="shift+d"
        blocked={refusal}
        onClick={choose}
        className="max-sm:hidden"
      />
      {isChoosing && <DraftDialog session={session} onClose={() => setChoosing(false)} />}
    </>
  );
}
