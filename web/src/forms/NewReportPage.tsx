import { NewPage } from "./NewPage";

export default function NewReportPage() {
  return <NewPage kind="report" />;
}
