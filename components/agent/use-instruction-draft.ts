import { useMutation } from "@tanstack/react-query";
import { useEffect, useMemo } from "react";
import { toast } from "sonner";
import type { Agent } from "@/lib/contracts/agents";
import type { Choice } from "@/lib/text/merge";
import { api, codeOf } from "../api/client";
import type { Submission } from "../ui/form";
import { useDraft } from "../ui/use-draft";
import { rememberVersion, textOf, useVersion } from "./use-version";

export interface Draft {
  /** The version that the text began from, or was last merged with. */
  baseVersion: number;
  text: string;
  message: string;
  /** The server has it as `baseVersion`. It stays until that version is on screen, or the old text would flash. */
  saved?: true;
  /** A merge in progress. It stays with the version that it began with, whatever is saved meanwhile. */
  merge?: { version: number; choices: Record<number, Choice> } | undefined;
}

export interface InstructionDraft {
  draft: Draft | null;
  /** The text that the draft began from. Undefined while it loads. */
  baseText: string | undefined;
  baseQuery: ReturnType<typeof useVersion>;
  text: string;
  /** Someone has saved other instructions since the draft began. */
  isStale: boolean;
  setDraft(draft: Draft | null): void;
  edit(text: string): void;
  /** Saves as the version after `baseVersion`. The draft stays until the server has it. */
  save(draft: Draft, onSaved: () => void): void;
  saving: Submission & { reset(): void };
}

export function useInstructionDraft(latest: Agent): InstructionDraft {
  const [stored, setDraft, currentDraft] = useDraft<Draft>(latest.id);
  const latestText = useMemo(() => textOf(latest), [latest]);
  // The server has this text: the save went through, even if its answer was lost.
  const isSaved =
    stored !== null && (stored.saved || stored.text === latestText) && stored.baseVersion <= latest.version;
  useEffect(() => {
    if (isSaved) setDraft(null);
  });
  const draft = isSaved ? null : stored;

  const baseVersion = draft?.baseVersion ?? latest.version;
  const baseQuery = useVersion(latest.id, baseVersion);
  const base =
    baseVersion === latest.version ? latest : baseQuery.data?.version === baseVersion ? baseQuery.data : undefined;
  const baseText = useMemo(() => base && textOf(base), [base]);
  // After a restore from a backup, the version that the draft began from may be gone.
  const isOrphan = baseVersion > latest.version && codeOf(baseQuery.error) === "not_found";
  useEffect(() => {
    if (draft && isOrphan) setDraft({ baseVersion: latest.version, text: draft.text, message: draft.message });
  });
  const update = useMutation(api.agents.update.mutationOptions({ onSuccess: rememberVersion }));

  return {
    draft,
    baseText,
    baseQuery,
    text: draft?.text ?? latestText,
    isStale: baseVersion < latest.version && baseText !== undefined && baseText !== latestText,
    setDraft,
    edit: (text) => setDraft(text === baseText ? null : { baseVersion, text, message: draft?.message ?? "" }),
    save({ baseVersion: version, text, message }, onSaved) {
      update.mutate(
        { id: latest.id, version, system: text, message },
        {
          onSuccess(saved) {
            toast.success(`Saved as v${saved.version}`);
            // Another tab may have typed on while this was being saved.
            if (currentDraft()?.text === text) setDraft({ baseVersion: saved.version, text, message: "", saved: true });
            onSaved();
          },
        },
      );
    },
    // A conflict is no failure: the newer version arrives, and the merge opens.
    saving: {
      isPending: update.isPending,
      reset: update.reset,
      error: codeOf(update.error) === "version_conflict" ? null : update.error,
    },
  };
}
