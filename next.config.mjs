// As TypeScript, this file would have the server load a compiler each time it starts.
/** @type {import("next").NextConfig} */
const config = {
  poweredByHeader: false,
  // Otherwise a link that is followed while the server is away leaves for the browser's error page.
  experimental: { useOffline: true },
  images: { unoptimized: true },
  turbopack: {
    root: import.meta.dirname,
    resolveAlias: { "@codemirror/lang-html": "./components/ui/without-html.ts" },
  },
  // `npm run check:types` checks types; a first start need not wait for it.
  typescript: { ignoreBuildErrors: true },
};

export default config;
