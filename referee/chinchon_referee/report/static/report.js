// What the report's pages add to their markup. Their figures are all there without it.
"use strict";

for (const holder of document.querySelectorAll("[data-cards]")) {
  holder.append(...holder.dataset.cards.split(" ").map((card) => Cards.face(card)));
}

const heat = document.getElementById("heat");
for (const event of heat ? ["pointerover", "focusin"] : []) {
  heat.addEventListener(event, ({ target }) => {
    const cell = target.closest("td[title]");
    if (!cell) return;
    const [bot, rival] = [cell.parentElement.cells[0], heat.rows[0].cells[cell.cellIndex]];
    document.getElementById("readout").replaceChildren(
      html("bdi", {}, bot.textContent),
      " finished ahead of ",
      html("bdi", {}, rival.textContent),
      ` ${cell.textContent}% of the time (${cell.title} matches).`,
    );
  });
}

const filters = document.getElementById("filters");
if (filters) {
  const applyFilters = () => {
    const { bot, rival, kind } = filters.elements;
    let found = 0;
    for (const deal of document.getElementById("deals").children) {
      const names = [...deal.querySelectorAll("h3 bdi")].map((name) => name.textContent);
      const seated = [bot, rival].every(({ value }) => !value || names.includes(value));
      deal.hidden = !seated || (kind.value !== "" && !deal.querySelector(`.${kind.value}`));
      found += !deal.hidden;
    }
    document.getElementById("found").value = `${found.toLocaleString("en")} deal${found === 1 ? "" : "s"}`;
  };
  filters.addEventListener("change", applyFilters);
  addEventListener("pageshow", applyFilters); // Going back restores the choices.
}
