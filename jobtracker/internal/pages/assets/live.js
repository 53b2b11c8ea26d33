// Keeps a page that is marked live up to date. It changes only what differs, so the focus,
// typed text and scrolling stay. It waits, and says so, while a change would get in the reader's way.

const main = document.querySelector("main");
const notice = document.querySelector("#notice");
let pressed = false;
let tabbing = false;
let pointingUntil = 0;
let silent = false;

// Rows that moved would take a link from under the pointer, or keep Tab from reaching their end.
addEventListener("pointerdown", () => [pressed, tabbing] = [true, false]);
for (const end of ["pointerup", "pointercancel", "contextmenu", "blur"]) {
  addEventListener(end, () => pressed = false);
}
addEventListener("pointermove", event => {
  // A pointer that is left on a link mustn't stop the page for good. One that leaves it may be on its way to the next.
  const now = performance.now();
  pointingUntil = event.target.closest?.("main a") ? now + 10000 : Math.min(pointingUntil, now + 1000);
});
addEventListener("keydown", event => tabbing = event.key == "Tab" || tabbing && event.key != "Escape");
document.addEventListener("selectionchange", announce);

function pause() {
  if (!getSelection().isCollapsed) {
    return "Paused while text is selected";
  }
  if (tabbing && document.activeElement.matches("main a")) {
    return "Paused while you choose a link. Esc resumes";
  }
  return pressed || performance.now() < pointingUntil ? "Paused while you choose a link" : "";
}

function announce() {
  const text = silent ? "Out of date: this job tracker isn't answering" : main.hasAttribute("data-live") ? pause() : "";
  if (notice.textContent != text) { // A screen reader speaks each change.
    notice.textContent = text;
  }
  document.body.classList.toggle("stale", silent);
}

async function refresh() {
  if (!document.hidden) {
    try {
      // Not the page's whole address: fetch refuses one with a password in it.
      const answer = await fetch(location.origin + location.pathname + location.search, {signal: AbortSignal.timeout(15000)});
      const page = new DOMParser().parseFromString(await answer.text(), "text/html");
      if (!pause()) {
        show(page);
      }
      silent = false;
    } catch {
      silent = true;
    }
    announce();
  }
  schedule();
}

function show(page) {
  const focused = document.activeElement;
  patch(main, page.querySelector("main"));
  document.title = page.title;
  if (document.activeElement != focused) { // Moving an element takes the focus from it.
    focused.focus({preventScroll: true});
  }
}

// patch makes one node like another.
function patch(shown, fresh) {
  if (shown.isEqualNode(fresh)) {
    return;
  }
  if (!(shown instanceof Element)) {
    shown.data = fresh.data;
    return;
  }
  for (const name of new Set([...shown.getAttributeNames(), ...fresh.getAttributeNames()])) {
    if (name == "open") { // The reader opens and closes details.
      continue;
    }
    if (!fresh.hasAttribute(name)) {
      shown.removeAttribute(name);
    } else if (shown.getAttribute(name) !== fresh.getAttribute(name)) {
      shown.setAttribute(name, fresh.getAttribute(name));
    }
  }

  const unmatched = Map.groupBy(shown.childNodes, key);
  const children = [...fresh.childNodes].map(child => ({child, match: unmatched.get(key(child))?.shift()}));
  [...unmatched.values()].flat().forEach(gone => gone.remove());
  let next = shown.firstChild;
  for (const {child, match} of children) {
    if (match && (match == next || next instanceof Text && match == next.nextElementSibling)) {
      next = match.nextSibling; // Text that is passed over is moved in its turn, which disturbs nothing.
    } else {
      shown.insertBefore(match ?? child, next);
    }
    if (match) {
      patch(match, child);
    }
  }
}

// key is the same for a node and its next version. A wrapper is known by what it wraps.
function key(node) {
  const name = node instanceof Element && (node.id || node.dataset.key || node.getAttribute("href") || node.querySelector(":scope > [id]:only-child")?.id);
  return node.nodeName + " " + (name || "");
}

function schedule() {
  if (main.hasAttribute("data-live")) {
    setTimeout(refresh, 1000);
  }
}

schedule();
