import type { ReactNode } from "react";
import { onDemand } from "../ui/on-demand";
import { useStore } from "../ui/store";
import { importQueue } from "./import-queue";

const ImportPanel = onDemand(() => import("./import-panel").then((module) => module.ImportPanel));

export function ImportProgress(): ReactNode {
  const imports = useStore(importQueue);
  return imports.length > 0 && <ImportPanel imports={imports} />;
}
