import { onDemand } from "../../ui/on-demand";
import { Loading } from "../../ui/states";

/** Markdown and highlighting load only when a body is shown. */
export const LazyEventContent = onDemand(
  () => import("./event-content").then((module) => module.EventContent),
  Loading,
);
export const LazyDataSection = onDemand(() => import("./data-section").then((module) => module.DataSection), Loading);
