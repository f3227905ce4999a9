import process from "node:process";
import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

const server = process.env.RECKONER_URL ?? "http://127.0.0.1:8642";

// One file instead of some twenty, since each costs the browser several milliseconds.
const usedByMostPages = /\/src\/(ui|values|filters|grid|export)\/|\/lucide-react\//;

export default defineConfig(({ command }) => ({
  // Relative addresses work under any `basePath`.
  base: command === "build" ? "./" : "/ui/",
  plugins: [react()],
  cacheDir: "../build/vite",
  build: {
    // The server keeps one flat folder, and lets browsers keep all but the pages, since names hold a hash.
    assetsDir: "",
    assetsInlineLimit: 0,
    license: { fileName: "licences.txt" },
    emptyOutDir: true,
    reportCompressedSize: false,
    chunkSizeWarningLimit: 1000,
    rolldownOptions: {
      input: ["index.html", "embed.html"],
      output: { codeSplitting: { groups: [{ name: "common", test: usedByMostPages }] } },
    },
  },
  server: { proxy: { "^/(?!ui/)": { target: server, changeOrigin: false } } },
}));
