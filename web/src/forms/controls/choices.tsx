import { useMutation } from "@tanstack/react-query";
import { Table2 } from "lucide-react";
import { queryClient } from "../../api/cache";
import { datasetQuery, type Dataset } from "../../code/datasets";
import { TypeIcon } from "../../code/TypeIcon";
import { toastError } from "../../ui/Toast";
import type { Target } from "../document/scope";
import type { Choice } from "./Picker";

export const shownTarget = (target: Target) => ({
  label: target.label,
  icon: <TypeIcon type={target.type} />,
});

export const targetChoice = (target: Target, onPick: () => void): Choice => ({
  ...shownTarget(target),
  detail: target.name,
  group: target.alias,
  onPick,
});

export const shownDataset = ({ name, label }: Pick<Dataset, "name" | "label">) => ({
  label,
  detail: name,
  icon: <Table2 className="muted" />,
});

/** Has the server read a dataset, if it has not yet, so that `onRead` gets its fields. */
export function useDatasetReading(onRead: (dataset: Dataset) => void) {
  return useMutation({
    mutationFn: async (dataset: Dataset) =>
      dataset.fields ? dataset : queryClient.fetchQuery(datasetQuery(dataset.name)),
    onSuccess: (read) => onRead(read),
    onError: toastError,
  });
}
