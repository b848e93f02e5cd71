"use strict";
const box = document.querySelector("input");
const topics = [...document.querySelectorAll(".topic")];

function filter() {
  const wanted = box.value.trim().toLowerCase();
  for (const topic of topics) {
    const parts = [...topic.querySelectorAll("h2, p, li")];
    topic.hidden = !parts.some((part) => part.textContent.toLowerCase().includes(wanted));
    document.querySelector(`.map a[href="#${topic.id}"]`).classList.toggle("off", topic.hidden);
  }
  const shown = topics.filter((topic) => !topic.hidden).length;
  document.querySelector("output").textContent = `${shown} of ${topics.length} shown`;
}

box.addEventListener("input", filter);
filter();
