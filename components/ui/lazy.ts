import { onDemand } from "./on-demand";
import { Loading } from "./states";

/** The parser is large, and most pages open without it. */
export const LazyMarkdown = onDemand(() => import("./markdown").then((module) => module.Markdown), Loading);
