import { createRoot } from "react-dom/client";
import { App } from "./app/App";
import { Providers } from "./app/Providers";
import { preloadPage } from "./app/routes";

preloadPage();
createRoot(document.getElementById("root")!).render(
  <Providers>
    <App />
  </Providers>,
);
