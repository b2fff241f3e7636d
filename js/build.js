// Bundles src/ into the Python package, with the licences of everything that ends up inside.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import * as esbuild from "esbuild";

const outdir = "../coda_widgets/widgets/static";

function notice(folder) {
  const { name, version, license } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
  const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
  const text = file ? readFileSync(`${folder}/${file}`, "utf8").replaceAll("\r\n", "\n") : "";
  return `${name} ${version} (${license})\n\n${text.trim()}\n`;
}

function writeNotices({ metafile }) {
  if (!metafile) return;
  const folders = Object.values(metafile.outputs)
    .flatMap((output) => Object.keys(output.inputs))
    .flatMap((path) => path.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []);
  const notices = [...new Set(folders.map(notice))].sort();
  const heading = "The bundles in this folder contain the following software.\n";
  writeFileSync(
    `${outdir}/THIRD_PARTY_NOTICES.txt`,
    [heading, ...notices].join(`\n${"-".repeat(80)}\n\n`),
  );
}

const options = {
  entryPoints: { loader: "src/loader.ts", views: "src/views.ts", vega: "src/vega.ts" },
  outdir,
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  legalComments: "none",
  metafile: true,
  logLevel: "warning",
  plugins: [{ name: "notices", setup: (build) => build.onEnd(writeNotices) }],
};

if (process.argv.includes("--watch")) {
  await (await esbuild.context({ ...options, minify: false, logLevel: "info" })).watch();
} else {
  await esbuild.build(options);
}
