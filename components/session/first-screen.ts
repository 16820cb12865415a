import type { Run } from "@/lib/contracts/runs";
import type { Outline, Session, TimelineEvent } from "@/lib/contracts/sessions";

/** Both are short, so that a long session opens as quickly as any other. */
export const FIRST_SCREEN = { events: 100, outline: 500 };

export interface FirstScreen {
  session: Session;
  run: Run | null;
  events: TimelineEvent[];
  outline: Outline;
}
