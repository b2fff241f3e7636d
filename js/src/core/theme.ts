import { Store } from "./store";

// How JupyterLab and Voilà, marimo, VS Code and Colab each say that they are dark.
const DARK = 'body[data-jp-theme-light="false"], body.dark, body.vscode-dark, html[theme="dark"]';

const isDark = () => document.querySelector(DARK) !== null;

/** Whether the host page is dark, kept up to date. */
export const dark = new Store(isDark());

const observer = new MutationObserver(() => dark.set(isDark()));
observer.observe(document.body, { attributeFilter: ["class", "data-jp-theme-light"] });
observer.observe(document.documentElement, { attributeFilter: ["theme"] });

// One for the page, so that a rebuilt bundle replaces the styles of the one before.
const page = globalThis as { codaWidgetsSheet?: CSSStyleSheet };
page.codaWidgetsSheet ??= new CSSStyleSheet();
const sheet = page.codaWidgetsSheet;
let adopted = "";

/** Puts our style sheet in the page once, and in the shadow root where the host uses one. */
export function adoptStyles(element: Element, css: string) {
  if (css !== adopted) sheet.replaceSync(css);
  adopted = css;
  const root = element.getRootNode();
  for (const scope of [document, ...(root instanceof ShadowRoot ? [root] : [])]) {
    if (!scope.adoptedStyleSheets.includes(sheet)) scope.adoptedStyleSheets.push(sheet);
  }
}
