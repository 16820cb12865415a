import type { ReactNode } from "react";
import { preload } from "@/app/preload";
import { AgentPage } from "@/components/agent/agent-page";

export const metadata = { title: "Agent" };

export default async function Page({ params }: { params: Promise<{ id: string }> }): Promise<ReactNode> {
  const { id } = await params;
  return <AgentPage id={id} first={await preload(({ agents }) => agents.get({ id }))} />;
}
