const runs = [...document.querySelectorAll(".run")];
const choices = [...document.querySelectorAll("#filters select")];
const search = document.querySelector("#filters input");
const texts = new Map();

function textOf(run) {
  if (!texts.has(run)) texts.set(run, run.textContent.toLowerCase());
  return texts.get(run);
}

function filter() {
  const tags = choices.map((choice) => choice.value).filter(Boolean);
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  for (const run of runs) {
    const own = run.dataset.tags.split(" ");
    run.hidden = !(tags.every((tag) => own.includes(tag)) && words.every((word) => textOf(run).includes(word)));
  }
  document.querySelector("#shown").textContent = runs.filter((run) => !run.hidden).length.toLocaleString("en");
}

document.querySelectorAll(".cause").forEach((cause, place) => {
  cause.addEventListener("click", () => {
    choices.at(-1).selectedIndex = place + 1;
    filter();
    runs.find((run) => !run.hidden)?.setAttribute("open", "");
    document.querySelector("#filters").scrollIntoView();
  });
});
document.querySelector("#filters").addEventListener("input", filter);
document.querySelector("#filters").hidden = false;
