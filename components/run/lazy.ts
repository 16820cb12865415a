import { dialogOnDemand, onDemand } from "../ui/on-demand";
import { Loading } from "../ui/states";

/** An imported session, and an agent that is only being edited, load none of these. */
export const LazyRunFacts = onDemand(() => import("./run-facts").then((module) => module.RunFacts));
export const LazyReceiptSteps = onDemand(() => import("./receipt-steps").then((module) => module.ReceiptSteps));
export const LazyChat = onDemand(() => import("./chat").then((module) => module.Chat), Loading);
export const LazyTrace = onDemand(() => import("./trace").then((module) => module.Trace), Loading);
export const LazyStartSession = dialogOnDemand(() => import("./start-session").then((module) => module.StartSession));
export const LazyTryDraft = dialogOnDemand(() => import("./try-draft").then((module) => module.TryDraft));
