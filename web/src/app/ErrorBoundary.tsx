import { TriangleAlert } from "lucide-react";
import { Component, type ReactNode } from "react";
import { useMessages } from "../i18n/language";
import { Button } from "../ui/Button";
import { EmptyState } from "../ui/States";
import { messages } from "./messages";

function Broken() {
  const t = useMessages(messages);
  const reset = () => {
    history.replaceState(null, "", location.hash.split("?")[0]);
    location.reload();
  };
  return (
    <div role="alert">
      <EmptyState icon={TriangleAlert} title={t.broken} hint={t.brokenHint}>
        <Button onClick={reset}>{t.reset}</Button>
      </EmptyState>
    </div>
  );
}

export class ErrorBoundary extends Component<{ children: ReactNode }, { failed: boolean }> {
  state = { failed: false };

  static getDerivedStateFromError() {
    return { failed: true };
  }

  // Another address, as after Back, may well work.
  private retry = () => this.setState({ failed: false });

  componentDidMount() {
    addEventListener("hashchange", this.retry);
  }

  componentWillUnmount() {
    removeEventListener("hashchange", this.retry);
  }

  render() {
    return this.state.failed ? <Broken /> : this.props.children;
  }
}
