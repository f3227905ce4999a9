import type { PageProps } from "../app/routes";
import { FormPage } from "./FormPage";

export default function ReportFormPage({ name }: PageProps) {
  return <FormPage kind="report" name={name} />;
}
