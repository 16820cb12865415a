import type { ReactNode } from "react";
import { preload } from "@/app/preload";
import { FIRST_SCREEN } from "@/components/session/first-screen";
import { SessionPage } from "@/components/session/session-page";

export const metadata = { title: "Session" };

export default async function Page({ params }: { params: Promise<{ id: string }> }): Promise<ReactNode> {
  const { id } = await params;
  const first = await preload(async ({ sessions }) => ({
    // Read first: if the session grows meanwhile, the page finds out and asks for the rest again.
    session: await sessions.get({ id }),
    events: (await sessions.timeline({ id, from: 0, limit: FIRST_SCREEN.events })).data,
    outline: await sessions.outline({ id, from: 0, limit: FIRST_SCREEN.outline, timed: false }),
  }));
  return <SessionPage id={id} first={first} />;
}
