import { Building2, Check, ChevronsUpDown, Plus } from "lucide-react";
import { useEffect, useState, type ReactNode } from "react";
import { useRefusal, useViewer } from "../api/viewer";
import { followWorkspace, openWorkspace } from "../auth/workspace-change";
import { NewWorkspace } from "../settings/workspaces";
import { useCommands } from "../ui/commands";
import { Menu } from "../ui/menu";

export function WorkspaceMenu(): ReactNode {
  const { workspace, workspaces } = useViewer();
  const [isCreating, setCreating] = useState(false);
  const create = {
    label: "New workspace",
    icon: Plus,
    blocked: useRefusal("workspaces:write"),
    run: () => setCreating(true),
  };
  const others = workspaces.filter(({ id }) => id !== workspace.id);
  useCommands("Docket", [
    ...others.map(({ id, name }) => ({ label: `Switch to ${name}`, run: () => openWorkspace(id) })),
    create,
  ]);
  useEffect(followWorkspace, []);
  const choices = workspaces.map(({ id, name }) =>
    id === workspace.id
      ? { label: name, icon: Check, run() {} }
      : { label: name, icon: Building2, run: () => openWorkspace(id) },
  );
  const trigger = (
    <button
      type="button"
      className="mb-2 flex h-9 items-center gap-2 rounded-md px-1.5 font-semibold hover:bg-selected max-md:hidden"
    >
      <img src="/icon.svg" alt="Workspace" className="size-5" />
      <span className="truncate">{workspace.name}</span>
      <ChevronsUpDown className="size-3.5 text-muted" />
    </button>
  );
  return (
    <>
      <Menu items={[...choices, create]} trigger={trigger} />
      {isCreating && <NewWorkspace onClose={() => setCreating(false)} />}
    </>
  );
}
