// The map: a tap chooses a place, and a second, on a place that it can reach, gives a move.
import { button, byId, element } from "./dom.js";
import { menus, openPicker, refill } from "./pickers.js";

export function makeMap(add) {
  const picture = document.querySelector("#board > svg"), list = byId("place");
  if (!picture) return () => {};
  makeZoomable(picture);
  byId("place-list").hidden = false;
  const known = [...document.querySelectorAll("[data-known]")];
  let choices = [];

  const moves = () => choices.filter(choice => choice.to && choice.at === list.value);

  function goTo(place) {
    const about = known.find(one => one.dataset.known === place)?.cloneNode(true).childNodes ?? [];
    const instead = button(() => { byId("picker").close(); choose(place); }, {}, `Look at ${place} instead`);
    openPicker(moves().filter(move => move.to === place), text => { choose(""); add(text); }, [" ", instead, ...about]);
  }

  function choose(place) {
    list.value = place;
    const ends = [...new Set(moves().map(move => move.to))];
    for (const { classList, dataset } of picture.querySelectorAll(".place")) {
      classList.toggle("chosen", dataset.place === place);
      classList.toggle("reachable", ends.includes(dataset.place));
    }
    known.forEach(one => { one.hidden = one.dataset.known !== place; });
    const going = element("div", { className: "choices" }, ...ends.map(end => button(() => goTo(end), {}, `To ${end}`)));
    const others = choices.filter(choice => place && (choice.to || choice.at) === place);
    refill(byId("here"), [going, ...menus(others, add)]);
  }

  list.onchange = () => choose(list.value);
  picture.onclick = ({ target }) => {
    const place = target.closest(".place")?.dataset.place ?? "";
    if (moves().some(move => move.to === place)) return goTo(place);
    choose(place === list.value ? "" : place);
    if (list.value && !moves().length) byId("here").scrollIntoView({ block: "nearest", behavior: "smooth" });
  };
  return outlook => {
    choices = outlook.choices;
    picture.getElementById("arrows").innerHTML = outlook.arrows;
    choose(list.value);
  };
}
