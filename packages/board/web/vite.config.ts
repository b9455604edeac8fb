import { defineConfig } from "vite";

export default defineConfig({
  build: {
    outDir: "../assets/board",
    assetsDir: "static",
    emptyOutDir: true,
    // The page's policy allows no data: URL.
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
    license: { fileName: "LICENSES.md" },
    reportCompressedSize: false,
    chunkSizeWarningLimit: 800,
  },
});
