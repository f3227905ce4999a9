import { isSignedOut, queryClient } from "../api/cache";
import { credentials } from "../api/client";
import { language } from "../i18n/language";
import { navigate } from "../routing/location";
import { themeChoice } from "../theme/theme";

function takeToken(token: string): void {
  if (token === credentials.get().token) return;
  // It may be another user's, so nothing that the last one fetched is kept.
  queryClient.clear();
  credentials.set({ token });
  isSignedOut.set(false);
}

/** Takes the portal's settings out of the address, which leaves only the view's state there. */
function readAddress(): void {
  const [path, search] = location.hash.split(/\?(.*)/);
  const settings = new URLSearchParams(search);
  const token = settings.get("token");
  language.impose(settings.get("language"));
  themeChoice.impose(settings.get("theme"));
  for (const key of ["token", "language", "theme"]) settings.delete(key);
  if (path) navigate(settings.size > 0 ? `${path}?${settings}` : path, { replace: true });
  if (token) takeToken(token);
}

/** Only an origin that the server lets frame this page can be its parent, and the message holds no secret. */
const askForToken = () => parent.postMessage({ type: "reckoner:token-needed" }, "*");

/** Follows the tokens that the portal gives, in the address or by messages. */
export function followTokens(): void {
  addEventListener("hashchange", readAddress);
  addEventListener(
    "message",
    ({ source, data }: MessageEvent<{ type?: unknown; token?: unknown } | null>) => {
      if (source === parent && data?.type === "reckoner:token" && typeof data.token === "string") {
        takeToken(data.token);
      }
    },
  );
  readAddress();
  let isAsking = false;
  const askOnce = () => {
    const lacksToken = isSignedOut.get() || !credentials.get().token;
    if (lacksToken && !isAsking) askForToken();
    isAsking = lacksToken;
  };
  isSignedOut.subscribe(askOnce);
  askOnce();
}
