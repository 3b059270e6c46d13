// The worksheet as it will print, in a frame that is shrunk to the room there is.

import { h } from "../dom.js";

export function preview() {
  const frame = h("iframe", { src: "static/preview.html", title: "The sheet as it will print" });
  const element = h("div", { class: "preview", hidden: true }, frame);
  let html = "";

  function draw() {
    const inner = frame.contentWindow;
    // Until it has loaded, a frame holds a blank page with our own policy.
    if (!html || !inner?.location.pathname.endsWith("preview.html") || !inner.document.documentElement) return;
    const scrolled = inner.scrollY;
    const sheet = new inner.DOMParser().parseFromString(html, "text/html");
    inner.document.documentElement.replaceWith(sheet.documentElement);
    inner.scrollTo(0, scrolled);
  }

  // A frame loads again each time that its view is come back to.
  frame.addEventListener("load", draw);
  new ResizeObserver(() => element.style.setProperty("--scale", element.clientWidth / (frame.offsetWidth || 1))).observe(element);

  return {
    element,
    print: () => frame.contentWindow.print(),
    show(sheet) {
      [html, element.hidden] = [sheet, !sheet];
      draw();
    },
  };
}
