export default {
  // The page then works from any folder of any static server.
  base: "./",
  worker: { format: "es" },
  build: { chunkSizeWarningLimit: 1000 },
};
