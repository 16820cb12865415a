import dynamic from "next/dynamic";
import type { ComponentType, ReactNode } from "react";
import { outlastOutage } from "../api/outage";

/** A script that cannot be had would take the whole page down, so it is asked for again when the server is back. */
export function patiently<Loaded>(load: () => Promise<Loaded>): Promise<Loaded> {
  return load().catch(async (error: unknown) => {
    if (await outlastOutage()) return patiently(load);
    throw error;
  });
}

/** A component whose script loads when it is first shown. */
export function onDemand<Props>(
  load: () => Promise<ComponentType<Props>>,
  loading?: () => ReactNode,
): ComponentType<Props> {
  return dynamic(() => patiently(load), { ssr: false, loading });
}
