// The app's only script. It changes between frames that Python has drawn, keeps the address bar
// and the history, and saves files. It knows nothing of what the frames show.

const find = (selector) => document.querySelector(selector);
const PLAY_SECONDS = 8;

// ---- The live slider

function player(onRest) {
  let scene, value, timer, keyIsDown;
  const slider = () => (find(".live")?.dataset.scene === scene ? find(".live") : null);
  const stops = () => JSON.parse(slider()?.dataset.stops ?? "[]");
  const frame = () => stops().findIndex(([each]) => each === value);

  function show() {
    const box = slider(), now = frame();
    if (now < 0) return;
    const input = box.querySelector("input"), label = stops()[now][1];
    input.value = now;
    input.setAttribute("aria-valuetext", label);
    box.querySelector("b").textContent = label;
    box.querySelector("[data-play]")?.replaceChildren(timer ? "Pause" : "Play");
    const words = find("[data-reel]");
    if (words?.dataset.reel === scene) {
      [...words.children].forEach((each, number) => each.toggleAttribute("hidden", number !== now));
    }
    window.dispatchEvent(new CustomEvent("frame", { detail: { scene, frame: now } }));
  }

  function moveTo(number) {
    value = stops()[number]?.[0] ?? value;
    show();
  }

  function pause() {
    timer = clearInterval(timer);
  }

  function rest() {
    pause();
    show();
    onRest({ scene, value });
  }

  function play() {
    const count = stops().length;
    timer = setInterval(() => {
      moveTo(frame() + 1);
      if (frame() === stops().length - 1 || frame() < 0) rest();
    }, Math.min((1000 * PLAY_SECONDS) / count, 600));
    moveTo(frame() === count - 1 ? 0 : frame());
  }

  const on = (type, selector, act) =>
    document.addEventListener(type, (event) => event.target.matches?.(selector) && act(event.target));
  on("input", ".live input", (input) => (pause(), moveTo(+input.value)));
  on("change", ".live input", () => keyIsDown || rest());
  on("keydown", ".live input", () => (keyIsDown = true));
  for (const type of ["keyup", "focusout"]) {
    on(type, ".live input", () => keyIsDown && ((keyIsDown = false), rest()));
  }
  on("click", "[data-play]", () => (timer ? rest() : play()));
  on("click", "[data-step]", () => (moveTo((frame() + 1) % stops().length), rest()));
  on("click", "[data-print]", () => window.print());

  // A chart or words that have just been drawn must catch up with the slider.
  const drawn = ({ target, addedNodes }) =>
    addedNodes.length && !(target instanceof SVGElement) && !target.closest(".live, #vg-tooltip-element");
  new MutationObserver((changes) => changes.some(drawn) && show())
    .observe(document.body, { childList: true, subtree: true });

  return (live) => {
    pause();
    ({ scene, value } = live ?? {});
    show();
  };
}

// ---- Streamlit's address bar, sidebar and theme

const pageOf = (address) => address.pathname.split("/").pop();

function go(address) {
  const stepOf = ({ search }) => new URLSearchParams(search).get("step");
  const isHere = pageOf(address) === pageOf(location) && [null, stepOf(location)].includes(stepOf(address));
  if (find(".stSidebar[data-collapsed=false]") && innerWidth <= 768) {
    find("[data-testid=stSidebarCollapseButton] button")?.click();
  }
  if (isHere) return;
  // Streamlit opens whatever the address names when the history moves.
  history.pushState({}, "", address.href);
  window.dispatchEvent(new PopStateEvent("popstate"));
  app.moved = true;
}

function onClick(event) {
  const link = event.target.closest?.("a[data-go], a[data-testid=stSidebarNavLink]");
  const opensElsewhere = event.ctrlKey || event.metaKey || event.shiftKey;
  // The second half of a double click would land on whatever the first half brought.
  const isRepeat = event.detail > 1 && (link || event.target.closest?.("[class*=st-key-once]"));
  if (!isRepeat && (!link || opensElsewhere)) return;
  event.preventDefault();
  event.stopPropagation();
  if (!isRepeat) go(link);
}

// A presenter's clicker sends Page Down and Page Up, or the arrows.
function onKey(event) {
  const isInControl = event.target.closest?.("input, textarea, select, [role=slider]");
  const keys = { PageDown: 1, PageUp: -1, ...(!isInControl && { ArrowRight: 1, ArrowLeft: -1 }) };
  const way = keys[event.key];
  if (!way || event.altKey || event.metaKey || !find("[data-previous]")) return;
  event.preventDefault();
  const [within, beyond] = way > 0 ? [".st-key-reveal", ".way-on .button"] : [".st-key-hide", "[data-previous]"];
  if (!event.repeat) (find(`${within} button`) ?? find(beyond))?.click();
}

function shareTheme(loadedAt) {
  // Streamlit stores the chosen theme under the address that the tab first loaded.
  const key = (path) => `stActiveTheme-${path}-v2`, theme = localStorage.getItem(key(loadedAt));
  const links = document.querySelectorAll("a[data-go], a[data-testid=stSidebarNavLink]");
  if (theme) for (const { pathname } of [location, ...links]) localStorage.setItem(key(pathname), theme);
}

// An answer that is typed into plain HTML lasts for the visit.
function keepAnswers() {
  const typed = {}, boxes = () => document.querySelectorAll("textarea[data-keep]");
  document.addEventListener("input", () => boxes().forEach((box) => (typed[box.ariaLabel] = box.value)));
  new MutationObserver(() => boxes().forEach((box) => (box.value ||= typed[box.ariaLabel] ?? "")))
    .observe(document.body, { childList: true, subtree: true });
}

function start() {
  keepAnswers();
  const loadedAt = new URL(performance.getEntriesByType("navigation")[0].name).pathname;
  document.addEventListener("click", onClick, true);
  document.addEventListener("keydown", onKey, true);
  for (const type of ["pagehide", "blur"]) window.addEventListener(type, () => shareTheme(loadedAt));
  return { setLive: player((rest) => app.send("rest", rest)) };
}

function save({ name, base64, id }) {
  if (app.saved === id) return;
  app.saved = id;
  const file = new Blob([Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0))]);
  Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: name }).click();
}

const app = (window.playground ??= start());

export default function ({ data, setTriggerValue }) {
  if (data.file) return save(data.file);
  app.send = setTriggerValue;
  // A late reply must not rewrite the address of a screen that the visitor has gone on to.
  const step = new URLSearchParams(location.search).get("step");
  if (pageOf(location) !== data.page || (step && !data.steps.includes(step))) return;
  history.replaceState({}, "", location.pathname + (data.query && `?${data.query}`));
  const revision = data.live && `${data.live.scene} ${data.live.revision}`;
  if (revision !== app.revision) app.setLive(data.live);
  app.revision = revision;
  if (app.moved) {
    app.moved = false;
    find(".stMain").scrollTo(0, 0);
    setTimeout(() => find(".stMain h2")?.focus({ preventScroll: true }), 50);
  }
}
