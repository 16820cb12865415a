import { dialogOnDemand, onDemand } from "../ui/on-demand";
import { Loading } from "../ui/states";

/** A session opens without these, and most are read without them. */
export const LazyVerifyDialog = dialogOnDemand(() => import("./verify-dialog").then((module) => module.VerifyDialog));
export const LazyWaterfall = onDemand(
  () => import("./waterfall/waterfall").then((module) => module.Waterfall),
  Loading,
);
export const LazyReceiptTrace = onDemand(
  () => import("./receipt-trace").then((module) => module.ReceiptTrace),
  Loading,
);
export const LazyReceiptDetail = onDemand(
  () => import("./receipt-detail").then((module) => module.ReceiptDetail),
  Loading,
);
export const LazyEventDetail = onDemand(() => import("./event-detail").then((module) => module.EventDetail), Loading);
