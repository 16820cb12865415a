import { useMutation } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { useState, type ReactNode } from "react";
import { api } from "../api/client";
import { useRefusal, useViewer } from "../api/viewer";
import { enterWorkspace, openWorkspace } from "../auth/workspace-change";
import { Avatar } from "../ui/avatar";
import { Badge } from "../ui/badge";
import { Button } from "../ui/button";
import { TextField } from "../ui/fields";
import { FormDialog } from "../ui/form";
import { Group, rowClass, RowText } from "./group";

export function NewWorkspace({ onClose }: { onClose(): void }): ReactNode {
  const create = useMutation(api.workspaces.create.mutationOptions({ onSuccess: () => enterWorkspace() }));
  return (
    <FormDialog
      title="New workspace"
      description="It begins empty, with you as its admin."
      action="Create workspace"
      submission={{ ...create, isPending: create.isPending || create.isSuccess }}
      onClose={onClose}
      onSubmit={(value) => create.mutate({ name: value("name") })}
    >
      <TextField label="Name" name="name" maxLength={80} required autoFocus />
    </FormDialog>
  );
}

function Rename({ name, onClose }: { name: string; onClose(): void }): ReactNode {
  const rename = useMutation(api.workspaces.rename.mutationOptions({ onSuccess: onClose }));
  return (
    <FormDialog
      title="Rename the workspace"
      action="Rename"
      submission={rename}
      onClose={onClose}
      onSubmit={(value) => rename.mutate({ name: value("name") })}
    >
      <TextField label="Name" name="name" defaultValue={name} maxLength={80} required autoFocus />
    </FormDialog>
  );
}

export function Workspaces(): ReactNode {
  const { workspace, workspaces } = useViewer();
  const blocked = useRefusal("workspaces:write");
  const [open, setOpen] = useState<"new" | "rename" | null>(null);
  const close = (): void => setOpen(null);
  const actions = (
    <Button look="primary" icon={Plus} blocked={blocked} onClick={() => setOpen("new")}>
      New workspace
    </Button>
  );
  return (
    <Group title="Your workspaces" description="Each has its own agents, sessions, members and keys." actions={actions}>
      <ul className="divide-y">
        {workspaces.map(({ id, name }) => (
          <li key={id} className={rowClass}>
            <Avatar name={name} />
            <RowText title={name}>{id}</RowText>
            {id === workspace.id ? (
              <>
                <Badge tone="accent">Current</Badge>
                <Button look="ghost" blocked={blocked} onClick={() => setOpen("rename")}>
                  Rename
                </Button>
              </>
            ) : (
              <Button look="ghost" aria-label={`Open ${name}`} onClick={() => openWorkspace(id)}>
                Open
              </Button>
            )}
          </li>
        ))}
      </ul>
      {open === "new" && <NewWorkspace onClose={close} />}
      {open === "rename" && <Rename name={workspace.name} onClose={close} />}
    </Group>
  );
}
