const steps = [...document.querySelectorAll("section.step")];
const menu = document.querySelector("select");
function show(at) {
  at = Math.max(0, Math.min(at, steps.length - 1));
  steps.forEach((step, n) => step.hidden = n !== at);
  menu.selectedIndex = at;
  history.replaceState(null, "", "#" + steps[at].dataset.step);
  scrollTo(0, 0);
}
function showAddressed() {
  show(steps.findIndex(step => "#" + step.dataset.step === location.hash));
}
const moves = {ArrowRight: 1, n: 1, ArrowLeft: -1, p: -1, End: Infinity, Home: -Infinity};
addEventListener("keydown", event => {
  if (event.key in moves && !(event.altKey || event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    show(menu.selectedIndex + moves[event.key]);
  }
});
menu.onchange = () => show(menu.selectedIndex);
for (const button of document.querySelectorAll("button"))
  button.onclick = () => show(menu.selectedIndex + Number(button.value));
addEventListener("hashchange", showAddressed);
showAddressed();
