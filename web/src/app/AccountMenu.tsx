import { useMutation } from "@tanstack/react-query";
import { CircleUserRound, KeyRound, LogOut } from "lucide-react";
import { lazy, Suspense, useState } from "react";
import { api, credentials } from "../api/client";
import { common } from "../i18n/common";
import { useMessages } from "../i18n/language";
import { Button } from "../ui/Button";
import { Popover } from "../ui/Popover";
import { toastError } from "../ui/Toast";
import { messages } from "./messages";
import { Preferences } from "./Preferences";
import { useMe } from "./session";
import styles from "./Shell.module.css";
import { noteSignOut } from "./tabs";

const PasswordDialog = lazy(() => import("../signin/PasswordDialog"));

export function AccountMenu() {
  const t = useMessages(messages);
  const { roles } = useMessages(common);
  const me = useMe();
  const [isChangingPassword, setChangingPassword] = useState(false);
  const signOut = useMutation({
    mutationFn: () => {
      credentials.set({});
      return api("post", "/signout");
    },
    // A new page keeps nothing of what this user saw.
    onSuccess: () => {
      noteSignOut();
      location.replace(".");
    },
    onError: toastError,
  });
  if (!me) return null;
  return (
    <>
      <Popover
        label={t.account}
        align="end"
        trigger={(props) => <Button {...props} variant="quiet" icon={CircleUserRound} label={t.account} />}
      >
        {() => (
          <div className={styles.account}>
            <div>
              <h2>{me.name || t.unnamed}</h2>
              <p className="muted">{roles[me.role]}</p>
            </div>
            <Preferences />
            {me.method === "password" && !me.actor && (
              <Button icon={KeyRound} onClick={() => setChangingPassword(true)}>
                {t.changePassword}
              </Button>
            )}
            {me.method !== "gateway" && (
              <Button icon={LogOut} onClick={() => signOut.mutate()}>
                {t.signOut}
              </Button>
            )}
          </div>
        )}
      </Popover>
      <Suspense>
        {isChangingPassword && <PasswordDialog onClose={() => setChangingPassword(false)} />}
      </Suspense>
    </>
  );
}
