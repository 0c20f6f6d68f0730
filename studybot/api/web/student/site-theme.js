// Tells whether the site round the box is light or dark, by what it paints and not by what the device prefers.

const DEVICE = matchMedia("(prefers-color-scheme: dark)");

/** Sets the host's `theme` attribute, and keeps it right as the site or the device changes. */
export function followTheme(host, stated) {
  const update = () => {
    const isDark = stated === "auto" ? DEVICE.matches : stated === "dark" || (stated !== "light" && isOnDark(host));
    host.setAttribute("theme", isDark ? "dark" : "light");
  };
  let frame = null;
  const soon = () => {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(update);
  };
  const changes = new MutationObserver(soon);
  for (const ancestor of ancestorsOf(host)) changes.observe(ancestor, { attributes: true });
  changes.observe(document.head, { attributes: true, childList: true, subtree: true });
  for (const name of ["load", "transitionend"]) document.addEventListener(name, soon, true);
  DEVICE.addEventListener("change", soon);
  update();
}

function* ancestorsOf(node) {
  while ((node = node.parentElement)) yield node;
}

function isOnDark(host) {
  for (const ancestor of ancestorsOf(host)) {
    const { backgroundColor, backgroundImage } = getComputedStyle(ancestor);
    if (backgroundImage !== "none") break;
    const { lightness, opacity } = measured(backgroundColor, host);
    if (opacity > 0.5) return lightness < 0.5;
  }
  return measured(getComputedStyle(host.parentElement).color, host).lightness > 0.5;
}

/** A site may write a colour in any space, so the browser is made to mix it into sRGB. */
function measured(colour, host) {
  const probe = host.shadowRoot.appendChild(document.createElement("i"));
  probe.style.color = colour.startsWith("rgb") ? colour : `color-mix(in srgb, ${colour}, ${colour})`;
  const computed = getComputedStyle(probe).color;
  probe.remove();
  const [red, green, blue, opacity = 1] = computed.match(/-?[\d.]+(?:e-?\d+)?/g).map(Number);
  return { lightness: (0.3 * red + 0.59 * green + 0.11 * blue) / (computed.startsWith("rgb") ? 255 : 1), opacity };
}
