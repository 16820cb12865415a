import type { ReactNode } from "react";
import { preload } from "@/app/preload";
import { SessionList } from "@/components/sessions/session-list";

export const metadata = { title: "Sessions" };

export default async function Page({ searchParams }: { searchParams: Promise<object> }): Promise<ReactNode> {
  const isFiltered = Object.keys(await searchParams).length > 0;
  return <SessionList first={isFiltered ? null : await preload(({ sessions }) => sessions.list({ nested: true }))} />;
}
