// Lists what spoils the page as it is laid out now.
(() => {
  const faults = new Set();
  const quoted = node => JSON.stringify(node.textContent.trim().slice(0, 80));
  const lineage = element => element ? [element, ...lineage(element.parentElement)] : [];
  const printing = matchMedia("print").matches;

  if (document.querySelector("img")) {
    faults.add("markup took effect");
  }
  for (const box of [document.documentElement, ...(printing ? document.querySelectorAll(".scroll") : [])]) {
    if (box.scrollWidth > box.clientWidth + 1) {
      faults.add(`${quoted(box)} is ${box.scrollWidth - box.clientWidth} pixels too wide`);
    }
  }

  // These are WCAG's luminance and its least contrast for text.
  const channels = colour => colour.match(/[\d.]+/g).map(Number);
  const luminance = colour => [0.2126, 0.7152, 0.0722].reduce((sum, weight, i) => sum + weight * ((channels(colour)[i] / 255 + 0.055) / 1.055) ** 2.4, 0);
  const ground = element => lineage(element).map(e => getComputedStyle(e).backgroundColor).find(colour => channels(colour)[3] !== 0) ?? "rgb(255, 255, 255)";
  if (matchMedia("screen and (prefers-color-scheme: dark)").matches != luminance(ground(document.body)) < 0.5) {
    faults.add(`the page's ground is ${ground(document.body)}`);
  }
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const text = texts.currentNode, element = text.parentElement;
    if (!text.data.trim() || !(element instanceof HTMLElement) || !element.checkVisibility()) {
      continue;
    }
    const style = getComputedStyle(element);
    const [darker, lighter] = [luminance(style.color), luminance(ground(element))].sort((a, b) => a - b);
    if ((lighter + 0.05) / (darker + 0.05) < 4.5) {
      faults.add(`${style.color} is too faint on ${ground(element)}`);
    }
    const figure = text.data.match(/\d ([mµ]?s|min|h|[kMGTP]?i?B)\b/);
    if (figure && style.textWrapMode == "wrap" && !element.closest("pre, code")) {
      faults.add(`a line may end between the number and the unit of ${quoted(text)}`);
    }
  }

  const labels = [...document.querySelectorAll("svg text")].filter(label => label.checkVisibility() && label.textContent.trim())
    .map(label => ({label, at: label.getBoundingClientRect()}));
  const slack = 2; // A letter's box is larger than the letter.
  for (const [i, {label, at}] of labels.entries()) {
    for (const frame of lineage(label).filter(e => e == document.documentElement || /hidden|clip/.test(getComputedStyle(e).overflowX))) {
      const within = frame.getBoundingClientRect();
      if (!label.closest(".scroll") && (at.left < within.left - slack || at.right > within.right + slack)) {
        faults.add(`${quoted(label)} is cut off`);
      }
    }
    for (const other of labels.slice(0, i)) {
      const across = Math.min(at.right, other.at.right) - Math.max(at.left, other.at.left);
      const down = Math.min(at.bottom, other.at.bottom) - Math.max(at.top, other.at.top);
      if (across > slack && down > 2 * slack) {
        faults.add(`${quoted(label)} overlaps ${quoted(other.label)}`);
      }
    }
  }
  return [...faults].slice(0, 12);
})()
