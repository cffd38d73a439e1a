// Bundles each file of pages/ into dist/, beside an HTML page that loads it.
// It runs in the directory where the packages are installed.
import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';

const names = readdirSync('pages').filter((file) => file.endsWith('.jsx')).map((file) => file.replace('.jsx', ''));
await build({
  entryPoints: names.map((name) => `pages/${name}.jsx`),
  outdir: 'dist',
  bundle: true,
  minify: true,
  jsx: 'automatic',
  define: { 'process.env.NODE_ENV': '"production"' },
  logLevel: 'error',
});
for (const name of names) {
  writeFileSync(`dist/${name}.html`, `<!doctype html><html lang=en><meta charset=utf-8><title>${name}</title>
<meta name=viewport content="width=device-width, initial-scale=1"><link rel=icon href="data:,">
${existsSync(`dist/${name}.css`) ? `<link rel=stylesheet href=${name}.css>` : ''}
<body style="font-family:sans-serif;margin:24px"><p id=result>No result yet</p><main id=root style="max-width:560px"></main>
<script src=${name}.js></script></html>
`);
}
