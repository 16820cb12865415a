import { useMutation } from "@tanstack/react-query";
import { FileUp } from "lucide-react";
import { useRouter } from "next/navigation";
import { useState, type ReactNode } from "react";
import { formatCount } from "@/lib/format";
import { countCharacters } from "@/lib/text/characters";
import { api } from "../api/client";
import { Button } from "../ui/button";
import { FormDialog } from "../ui/form";
import { DetailFields, detailsFrom } from "./detail-fields";
import { chooseInstructionFile, type InstructionFile } from "./instruction-file";

/** By default, the new agent's page opens. */
export function NewAgent({ onClose, onCreated }: { onClose(): void; onCreated?(id: string): void }): ReactNode {
  const router = useRouter();
  const [file, setFile] = useState<InstructionFile>();
  const create = useMutation(
    api.agents.create.mutationOptions({
      onSuccess: ({ id }) => (onCreated ? onCreated(id) : router.push(`/agents/${id}`)),
    }),
  );
  return (
    <FormDialog
      title="New agent"
      action="Create agent"
      submission={{ error: create.error, isPending: create.isPending || create.isSuccess }}
      onClose={onClose}
      onSubmit={(value) =>
        create.mutate({ ...detailsFrom(value), system: file?.text, message: file && `From ${file.name}` })
      }
    >
      <DetailFields name="" model="primary" harness="model" description="" />
      <div className="flex items-center gap-3">
        <Button icon={FileUp} onClick={() => chooseInstructionFile(setFile)}>
          Start from a file
        </Button>
        <span role="status" className="truncate text-xs text-muted">
          {file
            ? `${file.name}, ${formatCount(countCharacters(file.text), "character")}`
            : "Such as AGENTS.md or CLAUDE.md"}
        </span>
      </div>
    </FormDialog>
  );
}
