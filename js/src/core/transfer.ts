// Getting things out of the page: to the clipboard, and to a file.

type Flavours = Record<string, string>;

/** Call it within the click. Content that the kernel has yet to make is passed as a promise. */
export async function copy(content: Flavours | Promise<string>) {
  if (navigator.clipboard) {
    const texts = content instanceof Promise ? { "text/plain": content } : content;
    const blobs = Object.entries<string | Promise<string>>(texts).map(([type, text]) => [
      type,
      Promise.resolve(text).then((ready) => new Blob([ready], { type })),
    ]);
    return navigator.clipboard.write([new ClipboardItem(Object.fromEntries(blobs))]);
  }
  // A server reached over plain http is not a secure context, and has no clipboard API.
  const flavours = content instanceof Promise ? { "text/plain": await content } : content;
  const fill = (event: ClipboardEvent) => {
    for (const [type, text] of Object.entries(flavours)) event.clipboardData?.setData(type, text);
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener("copy", fill, { capture: true, once: true });
  const isDone = document.execCommand("copy");
  removeEventListener("copy", fill, { capture: true });
  if (!isDone) throw new Error("The browser refused to copy.");
}

export const copyText = (text: string) => copy({ "text/plain": text });

export function download(name: string, content: BlobPart) {
  const href = URL.createObjectURL(new Blob([content]));
  const link = Object.assign(document.createElement("a"), { href, download: name, hidden: true });
  // VS Code hears of a download only if its click reaches the page's body.
  document.body.appendChild(link).click();
  link.remove();
  setTimeout(() => URL.revokeObjectURL(href), 10_000);
}
