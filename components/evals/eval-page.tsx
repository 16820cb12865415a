"use client";

import { useQuery } from "@tanstack/react-query";
import { Download } from "lucide-react";
import { parseAsStringLiteral, useQueryState } from "nuqs";
import { useEffect, type ReactNode } from "react";
import { api, client, queryClient } from "../api/client";
import { usePages } from "../api/use-pages";
import { Badge } from "../ui/badge";
import { Button } from "../ui/button";
import { useCommands } from "../ui/commands";
import { Menu } from "../ui/menu";
import { onDemand } from "../ui/on-demand";
import { PageHeader } from "../ui/page";
import { downloadFrom } from "../ui/save-file";
import { Loading, Pending } from "../ui/states";
import { Switcher } from "../ui/switcher";
import { versionOf } from "./figures";
import { Report } from "./report";

const Compare = onDemand(() => import("./compare").then((module) => module.Compare), Loading);

const parent = { href: "/evals", label: "Evals" };
const FORMATS = { json: "JSON", markdown: "Markdown", csv: "CSV", junit: "JUnit", receipts: "signed receipts" };
const views = [
  { value: "report", label: "Report" },
  { value: "compare", label: "Compare" },
] as const;
const viewParser = parseAsStringLiteral(["report", "compare"]).withDefault("report").withOptions({ history: "push" });

export function EvalPage({ id }: { id: string }): ReactNode {
  const [view, setView] = useQueryState("view", viewParser);
  const query = useQuery(
    api.evals.get.queryOptions({ id }, { refetchInterval: ({ state }) => state.data?.verdict === "running" && 500 }),
  );
  const evaluation = query.data;
  const isRunning = evaluation?.verdict === "running";
  // Asked for beside the verdict, not after it.
  const scenarios = usePages(
    ["scenarios", id],
    (page) => client.evals.scenarios.query({ id, page, limit: 40 }),
    isRunning && 1000,
  );
  // Whatever was read while it ran is out of date once it has ended.
  useEffect(() => (isRunning ? () => void queryClient.invalidateQueries() : undefined), [isRunning]);

  const exports = Object.entries(FORMATS).map(([format, name]) => ({
    label: `Export as ${name}`,
    icon: Download,
    blocked: (!evaluation || isRunning) && "It has not finished.",
    run: () => downloadFrom(`/v1/evals/${id}/export?format=${format}`),
  }));
  useCommands("Evaluation", [
    { label: "Show the report", keys: "1", run: () => void setView("report") },
    { label: "Compare with another evaluation", keys: "2", run: () => void setView("compare") },
    ...exports,
  ]);
  if (!evaluation) {
    return (
      <>
        <PageHeader parent={parent} title="Evaluation" />
        <Pending queries={[query]} />
      </>
    );
  }
  return (
    <>
      <PageHeader parent={parent} title={evaluation.agent.name} badges={<Badge>{versionOf(evaluation)}</Badge>}>
        <Switcher label="View" value={view} options={[...views]} onChange={(value) => void setView(value)} />
        <Menu items={exports} trigger={<Button look="ghost" icon={Download} hint="Export" />} />
      </PageHeader>
      {view === "report" ? <Report {...{ evaluation, scenarios }} /> : <Compare evaluation={evaluation} />}
    </>
  );
}
