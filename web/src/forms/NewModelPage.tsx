import { NewPage } from "./NewPage";

export default function NewModelPage() {
  return <NewPage kind="model" />;
}
