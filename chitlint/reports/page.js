"use strict";
const all = (selector) => [...document.querySelectorAll(selector)];
const cards = all("article");
const marks = all("mark");
const cardsOf = (mark) => mark.dataset.for.split(" ").map((id) => document.getElementById(id));

function filter() {
  const checks = all("[name=check]:checked").map((box) => box.value);
  const newOnly = all("[name=new]:checked").length > 0;
  for (const card of cards) {
    card.hidden = !checks.includes(card.dataset.check) || (newOnly && card.dataset.new !== "true");
  }
  for (const mark of marks) {
    mark.classList.toggle("off", cardsOf(mark).every((card) => card.hidden));
  }
  const shown = cards.filter((card) => !card.hidden).length;
  document.querySelector("output").textContent = `${shown} of ${cards.length} shown`;
}

document.addEventListener("change", filter);
document.addEventListener("focusin", (event) => {
  for (const mark of marks) mark.classList.toggle("current", cardsOf(mark).includes(event.target));
});
document.addEventListener("click", (event) => {
  if (marks.includes(event.target)) cardsOf(event.target).find((card) => !card.hidden)?.focus();
});
document.addEventListener("keydown", (event) => {
  const step = { n: 1, p: -1 }[event.key];
  if (!step || event.ctrlKey || event.metaKey || event.altKey) return;
  const shown = cards.filter((card) => !card.hidden);
  const at = shown.indexOf(document.activeElement);
  shown.at(at < 0 ? Math.min(step, 0) : (at + step) % shown.length)?.focus();
});
filter();
