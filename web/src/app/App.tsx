import { useQuery } from "@tanstack/react-query";
import { lazy, Suspense } from "react";
import { isSignedOut } from "../api/cache";
import { api, credentials } from "../api/client";
import { useFragment } from "../routing/location";
import { ErrorState, Loading } from "../ui/States";
import { MeContext, viewAs } from "./session";
import { Shell } from "./Shell";
import { useStore } from "./store";
import { noteHolder } from "./tabs";

const SignInPage = lazy(() => import("../signin/SignInPage"));
const LinkPage = lazy(() => import("../signin/LinkPage"));

async function findMe() {
  const me = await api("get", "/me");
  if (me.actor === null) noteHolder(me);
  return me;
}

function SignedIn() {
  const viewed = useStore(credentials).viewAs;
  const signedOut = useStore(isSignedOut);
  const me = useQuery({ queryKey: ["me", viewed], queryFn: findMe, staleTime: 60_000 });
  if (signedOut) return <SignInPage />;
  if (me.data) {
    return (
      <MeContext value={me.data}>
        <Shell key={viewed} />
      </MeContext>
    );
  }
  const retry = viewed === undefined ? () => void me.refetch() : () => viewAs();
  return <main>{me.error ? <ErrorState error={me.error} onRetry={retry} /> : <Loading />}</main>;
}

export function App() {
  const [, purpose, secret] = /^#(first-admin|password|token)=([\w.-]+)$/.exec(useFragment()) ?? [];
  return (
    <Suspense fallback={<Loading />}>
      {purpose && secret ? <LinkPage key={secret} purpose={purpose} secret={secret} /> : <SignedIn />}
    </Suspense>
  );
}
