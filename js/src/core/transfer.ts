// Getting things out of the page: to the clipboard, and to a file.

export async function copyText(text: string) {
  if (navigator.clipboard) return navigator.clipboard.writeText(text);
  // A server reached over plain http is not a secure context, and has no clipboard API.
  const fill = (event: ClipboardEvent) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener("copy", fill, { capture: true, once: true });
  if (!document.execCommand("copy")) throw new Error("The browser refused to copy.");
}

export function download(name: string, content: BlobPart) {
  const href = URL.createObjectURL(new Blob([content]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10_000);
}
