// Asking for the text font before the first paint keeps lines from moving when it arrives.
// The link is not in the page itself, because a page that is opened from disk is refused it.
if (location.protocol !== "file:") {
  const href = new URL("fonts/latin-normal.woff2", document.currentScript.src);
  document.head.append(Object.assign(document.createElement("link"), { rel: "preload", as: "font", crossOrigin: "", href }));
}
