import type { ReactNode } from "react";
import { preload } from "@/app/preload";
import { FIRST_SCREEN } from "@/components/session/first-screen";
import { SessionPage } from "@/components/session/session-page";

export const metadata = { title: "Session" };

export default async function Page({ params }: { params: Promise<{ id: string }> }): Promise<ReactNode> {
  const { id } = await params;
  const first = await preload(async ({ sessions, runs }) => {
    // Read first: if the session grows meanwhile, the page finds out and asks for the rest again.
    const session = await sessions.get({ id });
    return {
      session,
      run: session.run && (await runs.get({ id })),
      events: (await sessions.timeline({ id, from: 0, limit: FIRST_SCREEN.events })).data,
      outline: await sessions.outline({ id, from: 0, limit: FIRST_SCREEN.outline, timed: false }),
    };
  });
  return <SessionPage id={id} first={first} />;
}
