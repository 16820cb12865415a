import dynamic from "next/dynamic";
import { Loading } from "../ui/states";

/** An imported session, and an agent that is only being edited, load none of these. */
export const LazyRunFacts = dynamic(() => import("./run-facts").then((module) => module.RunFacts), { ssr: false });
export const LazyReceiptSteps = dynamic(() => import("./receipt-steps").then((module) => module.ReceiptSteps), {
  ssr: false,
});
export const LazyChat = dynamic(() => import("./chat").then((module) => module.Chat), { ssr: false, loading: Loading });
export const LazyTrace = dynamic(() => import("./trace").then((module) => module.Trace), {
  ssr: false,
  loading: Loading,
});
export const LazyStartSession = dynamic(() => import("./start-session").then((module) => module.StartSession), {
  ssr: false,
});
export const LazyTryDraft = dynamic(() => import("./try-draft").then((module) => module.TryDraft), { ssr: false });
