import type { PageProps } from "../app/routes";
import { FormPage } from "./FormPage";

export default function ModelFormPage({ name }: PageProps) {
  return <FormPage kind="model" name={name} />;
}
