// A browser's tabs share one session. When it ends or becomes another's, no tab may keep what it had fetched.
import type { Me } from "./session";

const tabs = new BroadcastChannel(`reckoner.session ${location.pathname.replace(/[^/]*$/, "")}`);

/** All that decides what this tab's user may see, as text. */
let holder: string | undefined;

function follow(present: string): void {
  if (holder !== undefined && holder !== present) location.reload();
}

tabs.onmessage = ({ data }: MessageEvent<string>) => follow(data);

// Back may bring a page out of the browser's memory, as it was before a sign-out.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

/** Call it with each answer about the session's own user. */
export function noteHolder({ name, role, groups, unit, attributes }: Me): void {
  const present = JSON.stringify([name, role, groups, unit, attributes]);
  follow(present);
  holder ??= present;
  tabs.postMessage(present);
}

export const noteSignOut = (): void => tabs.postMessage("");
