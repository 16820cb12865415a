"use client";

import type { ReactNode } from "react";
import { outlastOutage } from "@/components/api/outage";
import { Failure } from "@/components/ui/states";

export default function PageError({ error }: { error: Error }): ReactNode {
  return <Failure error={error} onRetry={() => void outlastOutage().then(() => location.reload())} />;
}
