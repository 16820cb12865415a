import { CircleAlert, SearchX, type LucideIcon } from "lucide-react";
import { use, type ReactNode } from "react";
import { NOT_HERE } from "@/lib/errors";
import { codeOf } from "../api/client";
import { ViewerContext } from "../api/viewer";
import { openWorkspace } from "../auth/workspace-change";
import { Button } from "./button";

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  actions?: ReactNode;
  children?: ReactNode;
}

export function Empty({ icon: Icon, title, actions, children }: EmptyProps): ReactNode {
  return (
    <div className="m-auto flex max-w-md flex-col items-center gap-2 p-8 text-center">
      <div className="mb-2 rounded-xl border bg-subtle p-3 text-muted">
        <Icon className="size-5" />
      </div>
      <h2 className="text-base font-medium">{title}</h2>
      <div className="max-w-full wrap-anywhere text-muted">{children}</div>
      {actions && <div className="mt-3 flex flex-wrap justify-center gap-2">{actions}</div>}
    </div>
  );
}

/** A link does not say which workspace it is for. */
function NotFound({ message }: { message: string }): ReactNode {
  const viewer = use(ViewerContext);
  const others = message.endsWith(NOT_HERE) ? viewer?.workspaces.filter(({ id }) => id !== viewer.workspace.id) : [];
  const actions = others?.map(({ id, name }) => (
    <Button key={id} onClick={() => openWorkspace(id, () => location.reload())}>
      Look in {name}
    </Button>
  ));
  return (
    <div role="alert" className="flex flex-1">
      <Empty icon={SearchX} title="Not found" actions={actions?.length ? actions : undefined}>
        {message}
      </Empty>
    </div>
  );
}

export function Failure({ error, onRetry }: { error: { message: string }; onRetry(): void }): ReactNode {
  if (codeOf(error) === "not_found") return <NotFound message={error.message} />;
  return (
    <div role="alert" className="flex flex-1">
      <Empty icon={CircleAlert} title="This could not be loaded" actions={<Button onClick={onRetry}>Try again</Button>}>
        {error.message}
      </Empty>
    </div>
  );
}

export function Loading(): ReactNode {
  return (
    <div role="status" aria-label="Loading" className="flex flex-1 animate-late flex-col gap-5 overflow-hidden p-5">
      {[52, 38, 64, 45, 30].map((width) => (
        <div key={width} className="h-3 shrink-0 animate-pulse rounded bg-selected" style={{ width: `${width}%` }} />
      ))}
    </div>
  );
}

interface Query {
  error: { message: string } | null;
  refetch(): unknown;
}

/** What stands in for data that is not here yet: the first failure among these queries, or a placeholder. */
export function Pending({ queries }: { queries: Query[] }): ReactNode {
  const failed = queries.find((query) => query.error);
  return failed ? (
    <Failure error={failed.error!} onRetry={() => queries.forEach((query) => query.refetch())} />
  ) : (
    <Loading />
  );
}
