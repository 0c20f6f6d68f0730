// A PDF's page as a picture, with the quote's lines or figure marked and a way to the other pages.
import { button, element, note } from "./dom.js";
import { faultNotice, isStop } from "./faults.js";

/** Resolves once the quote's page is drawn. `reveal` is called with each new page's first mark, or else the page.
`figure` is the location of one that the quote names. */
export async function sourcePages(study, quoted, figure, signal, reveal) {
  const sheet = element("div", { class: "sheet" });
  const frame = element("div", { class: "frame", tabindex: 0, role: "group", "aria-label": "The page" }, sheet);
  const counter = element("span", { "aria-live": "polite" });
  const remark = element("div");
  const [back, on] = [["‹", "Previous page", -1], ["›", "Next page", 1]].map(([sign, label, step]) =>
    button(sign, () => turn(step), { class: "small", "aria-label": label }));
  const zoom = button("Zoom", toggleZoom, { class: "small", "aria-pressed": "false" });
  let shown = null;
  let isTurning = false;

  async function draw(page) {
    const drawn = await study.server.call("v1/view/page", { ...quoted, page }, { signal, isSlow: true });
    const framed = page === figure?.page ? [frameAt(figure.figure)] : [];
    sheet.replaceChildren(await canvasOf(drawn.picture, `Page ${page} of ${quoted.source}`), ...framed, ...drawn.marks.map(markAt));
    counter.textContent = `Page ${page} of ${drawn.pages}`;
    back.setAttribute("aria-disabled", page === 1);
    on.setAttribute("aria-disabled", page === drawn.pages);
    const isLost = page === quoted.location.page && !drawn.marks.length && !framed.length;
    remark.replaceChildren(isLost ? note("These words can't be marked in the picture. “Text” shows where they stand.")
      : drawn.goes_on ? note("The quote ends on a later page.") : "");
    shown = drawn;
  }

  async function turn(step) {
    if (isTurning || shown.page + step < 1 || shown.page + step > shown.pages) return;
    isTurning = true;
    try {
      await draw(shown.page + step);
      show();
    } catch (error) {
      if (!isStop(error)) remark.replaceChildren(faultNotice(error));
    } finally {
      isTurning = false;
    }
  }

  function toggleZoom() {
    zoom.setAttribute("aria-pressed", sheet.classList.toggle("zoomed"));
    show();
  }

  function show() {
    const marks = [...sheet.querySelectorAll(".figure, .line")];
    frame.scrollLeft = marks.length ? Math.min(...marks.map((mark) => mark.offsetLeft)) - 12 : 0;
    reveal(marks[0] ?? sheet);
  }

  await draw(quoted.location.page);
  return { nodes: [remark, frame], controls: element("div", { class: "pager" }, back, counter, on, zoom), show };
}

/** The picture on a slide that the quote names. */
export async function slideFigure(study, quoted, signal) {
  const { picture } = await study.server.call("v1/view/figure", quoted, { signal, isSlow: true });
  return element("div", { class: "frame" }, element("div", { class: "sheet" }, await canvasOf(picture, `The picture in ${quoted.source}`)));
}

/** A canvas needs nothing of a site's content policy, where an img would. */
async function canvasOf(picture, label) {
  const image = await createImageBitmap(new Blob([Uint8Array.from(atob(picture), (byte) => byte.charCodeAt(0))]));
  const canvas = element("canvas", { role: "img", "aria-label": label });
  canvas.style.aspectRatio = `${image.width} / ${image.height}`;
  new ResizeObserver(() => canvas.clientWidth && paint(canvas, image, canvas.clientWidth * devicePixelRatio)).observe(canvas);
  return canvas;
}

/** Shrinks by halves, since a browser that shrinks a canvas in one step drops the thin strokes of print. */
function paint(canvas, image, wanted) {
  const isLast = image.width <= 2 * wanted;
  const target = isLast ? canvas : element("canvas");
  target.width = Math.round(isLast ? image.width : image.width / 2);
  target.height = Math.round(isLast ? image.height : image.height / 2);
  target.getContext("2d").drawImage(image, 0, 0, target.width, target.height);
  if (!isLast) paint(canvas, target, wanted);
}

function frameAt([left, top, right, bottom]) {
  return Object.assign(markAt({ left, top, right, bottom }), { className: "figure" });
}

function markAt({ left, top, right, bottom }) {
  const mark = element("div", { class: "line" });
  for (const [side, share] of Object.entries({ left, top, width: right - left, height: bottom - top })) {
    mark.style[side] = `${100 * share}%`;
  }
  return mark;
}
