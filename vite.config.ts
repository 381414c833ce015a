import path from 'node:path'
import react from '@vitejs/plugin-react'
import { defineConfig, type EnvironmentOptions } from 'vite'
import { coreDigest } from './scripts/core-digest.ts'

const fromRoot = (file: string): string => path.join(import.meta.dirname, file)

/** Everything is bundled except the native module, so the packaged app carries one dependency. */
function forNode(
  outDir: string,
  input: Record<string, string>,
  format: 'es' | 'cjs',
): EnvironmentOptions {
  const extension = format === 'cjs' ? 'cjs' : 'js'
  return {
    consumer: 'server',
    resolve: { noExternal: true, external: ['electron', 'better-sqlite3'] },
    build: {
      outDir: fromRoot(outDir),
      emptyOutDir: true,
      target: 'node22',
      rolldownOptions: {
        input,
        output: {
          format,
          entryFileNames: `[name].${extension}`,
          chunkFileNames: `chunks/[name]-[hash].${extension}`,
        },
      },
    },
  }
}

export default defineConfig({
  root: fromRoot('renderer'),
  plugins: [react()],
  define: { CORE_DIGEST: JSON.stringify(coreDigest(import.meta.dirname)) },
  server: { host: '127.0.0.1' },
  builder: {},
  environments: {
    client: {
      // Inlined assets would need `data:` in the content security policy.
      build: {
        outDir: fromRoot('dist/renderer'),
        emptyOutDir: true,
        assetsInlineLimit: 0,
        chunkSizeWarningLimit: 2000,
      },
    },
    node: forNode(
      'dist/node',
      {
        main: fromRoot('electron/main/main.ts'),
        engine: fromRoot('electron/engine/main.ts'),
        tokenizer: fromRoot('electron/engine/tokenizer.ts'),
        core: fromRoot('electron/core/public.ts'),
      },
      'es',
    ),
    cli: forNode('dist/cli', { cli: fromRoot('electron/cli/main.ts') }, 'cjs'),
    launcher: forNode('dist/launcher', { launcher: fromRoot('scripts/launcher.ts') }, 'es'),
    // A sandboxed preload cannot be an ES module.
    preload: forNode('dist/preload', { preload: fromRoot('electron/preload/preload.ts') }, 'cjs'),
  },
})
