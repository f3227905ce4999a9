import { createRoot } from "react-dom/client";
import { ErrorBoundary } from "./app/ErrorBoundary";
import { Providers } from "./app/Providers";
import { Embedded } from "./embed/Embedded";
import styles from "./embed/Embedded.module.css";
import { followTokens } from "./embed/token";

followTokens();
createRoot(document.getElementById("root")!).render(
  <Providers>
    <main className={styles.frame}>
      <ErrorBoundary>
        <Embedded />
      </ErrorBoundary>
    </main>
  </Providers>,
);
