import { useMutation } from "@tanstack/react-query";
import { createContext, use, useState, type ComponentProps, type ReactNode } from "react";
import { queryClient } from "../../api/cache";
import { FormDialog } from "../../ui/Dialog";
import { toast } from "../../ui/Toast";

const Closing = createContext(() => {});

/** Closes the dialog that `useDialog` has opened. */
export const useClose = (): (() => void) => use(Closing);

/** Render the first. The second opens a dialog in its place. */
export function useDialog(): [ReactNode, (dialog: ReactNode) => void] {
  const [dialog, open] = useState<ReactNode>();
  return [<Closing value={() => open(undefined)}>{dialog}</Closing>, open];
}

type Looks = Pick<
  ComponentProps<typeof FormDialog>,
  "title" | "action" | "isDangerous" | "size" | "children"
>;

interface ActionProps<Result> extends Looks {
  run: (form: FormData) => Promise<Result>;
  /** What to say once it is done. */
  done?: (result: Result) => string;
  /** A dialog to show once it is done, as for a secret. */
  sequel?: (result: Result, onClose: () => void) => ReactNode;
}

/** Asks, makes one change, and has everything on the page read again. */
export function ActionDialog<Result>({ run, done, sequel, ...looks }: ActionProps<Result>) {
  const close = useClose();
  const change = useMutation({
    mutationFn: run,
    gcTime: 0,
    onSuccess: (result) => {
      void queryClient.invalidateQueries();
      if (done) toast(done(result));
      if (!sequel) close();
    },
  });
  if (change.isSuccess && sequel) return sequel(change.data, close);
  return <FormDialog {...looks} progress={change} onSubmit={change.mutate} onClose={close} />;
}
