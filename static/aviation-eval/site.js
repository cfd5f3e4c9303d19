import { drawCharts } from "./charts.js";
import { showUnsent } from "./draft.js";
import { showProblem } from "./requests.js";

drawCharts();
document.querySelectorAll("[data-unsent]").forEach(showUnsent);
document.addEventListener("htmx:afterSettle", drawCharts);

document.addEventListener("click", ({ target }) => {
  if (target.closest("[data-print]")) print();
  if (target.closest("[data-back]")) history.back();
  if (target.closest("#problem")) showProblem(null);
});

// A double tap submits once.
document.addEventListener("submit", (event) => {
  const form = event.target;
  if (Date.now() - (form.dataset.submitted ?? 0) < 2000) event.preventDefault();
  else form.dataset.submitted = Date.now();
});
