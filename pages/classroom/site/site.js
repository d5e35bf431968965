
// ---- The static site. Each combination of a step's controls is a file that calls `site.show`.

window.site = { views: [], drawing: Promise.resolve() };
app.send = (_, rest) => (site.value = rest.value);

function rowsOf(columns) {
  const named = Object.entries(columns);
  const cell = ({ words, values }, row) => (words ? words[values[row]] : values[row]);
  return columns.x.values.map((_, row) => Object.fromEntries(named.map(([name, each]) => [name, cell(each, row)])));
}

async function draw({ scene, charts, words, controls, value }) {
  const slots = document.querySelectorAll("[data-chart]"), focused = document.activeElement?.name;
  if (words !== undefined) {
    find("[data-words]").innerHTML = words;
    const wasOpen = !!find("[data-controls] [open]");
    find("[data-controls]").innerHTML = controls;
    find("[data-controls] details")?.toggleAttribute("open", wasOpen);
    if (focused) find(`[name=${focused}]:checked`)?.focus();
  }
  slots.forEach((slot, number) => slot.toggleAttribute("hidden", number >= charts.length));
  site.views.forEach((each) => each.finalize());
  site.views = await Promise.all(
    charts.map(({ alt, spec, tables }, number) => {
      const datasets = Object.fromEntries(Object.entries(tables).map(([kind, each]) => [kind, rowsOf(each)]));
      const own = { datasets, description: alt, width: slots[number].clientWidth, background: "transparent" };
      const config = { font: "inherit", view: { stroke: null } };
      return vegaEmbed(slots[number], { ...spec, ...own }, { actions: false, renderer: "svg", config });
    }),
  );
  app.setLive({ scene, value: site.value ?? value });
}

site.show = (variant) => {
  site.variant = variant;
  site.width = innerWidth;
  site.drawing = site.drawing.then(() => draw(variant));
};

document.addEventListener("click", ({ target: { dataset } }) => {
  if (!dataset?.variant) return;
  site.value = dataset.value ?? site.value;
  const src = `frames/${find("main").dataset.name}-${dataset.variant}.js`;
  document.head.append(Object.assign(document.createElement("script"), { src, async: false }));
});
window.addEventListener("resize", () => site.variant && innerWidth !== site.width && site.show(site.variant));

find("[type=search]")?.addEventListener("input", ({ target }) => {
  const plain = (text) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
  const wanted = plain(target.value).replace(/s$/, "");
  for (const row of document.querySelectorAll("tbody tr")) row.hidden = !plain(row.textContent).includes(wanted);
});
// In a slide or a course page, a step needs no way to the other pages.
find(".pages").hidden = window.top !== window;
