import { defineConfig } from "vitest/config";

export default defineConfig({
  resolve: { alias: { "@": import.meta.dirname } },
  test: {
    include: ["{lib,server,components}/**/*.test.ts"],
    globalSetup: "server/testing/global-setup.ts",
    testTimeout: 90_000,
    hookTimeout: 90_000,
    maxWorkers: 2,
    // A test's database ends before optimising its WebAssembly would pay.
    execArgv: ["--liftoff-only"],
    // Loading the server's code for each file would take two seconds. So a test must not mock a module.
    isolate: false,
    restoreMocks: true,
    unstubEnvs: true,
    // Far from UTC, so that code which depends on the zone fails here.
    env: { TZ: "Asia/Seoul" },
  },
});
