import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { client, signInExpired } from "../api/client";
import { useViewer } from "../api/viewer";
import { FormDialog } from "../ui/form";
import { SignInFields } from "./auth-form";
import { signIn } from "./credentials";
import { SingleSignOn } from "./single-sign-on";

/** Opens over the page, which stays as it was. */
export function SignInAgain(): ReactNode {
  const viewer = useViewer();
  const submission = useMutation({
    async mutationFn(credentials: { email: string; password: string }) {
      await signIn(credentials);
      if ((await client.me.get.query({})).id === viewer.id) signInExpired.set(false);
      else location.reload();
    },
  });
  return (
    <FormDialog
      title="Sign in again"
      description="Your sign-in has ended, or an admin has removed your access. Anything that you were writing is kept."
      action="Sign in"
      submission={submission}
      onSubmit={(value) => submission.mutate({ email: value("email"), password: value("password") })}
    >
      <SingleSignOn next={() => location.pathname + location.search} />
      <SignInFields />
    </FormDialog>
  );
}
