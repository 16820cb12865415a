import dynamic from "next/dynamic";
import { Loading } from "./states";

/** The parser is large, and most pages open without it. */
export const LazyMarkdown = dynamic(() => import("./markdown").then((module) => module.Markdown), {
  ssr: false,
  loading: Loading,
});
