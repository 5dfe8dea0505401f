// The sign guide, with practice.
import { drawHands } from "./hands.js";
import { $, alone, button, make, say, show } from "./page.js";

const FPS = 15, PAUSE_FRAMES = 6;
let entries = [], animated = [], chosen = null, timer;

function draw(canvas, { frames }, tick) {
  canvas.width = canvas.height = 200;
  const context = canvas.getContext("2d");
  context.scale(2, 2);
  drawHands(context, frames[Math.min(tick % (frames.length + PAUSE_FRAMES), frames.length - 1)], 3.4);
}

export async function openGuide(send) {
  $("guide").hidden = false;
  $("talk").hidden = true;
  if (!entries.length) {
    entries = await (await fetch("/guide.json")).json();
    const tiles = entries.map((entry) => {
      const tile = button(alone(entry.sign), () => send({ do: "practise", sign: entry.sign }));
      const canvas = make("canvas", { ariaHidden: "true" });
      tile.prepend(canvas);
      draw(canvas, entry, 0);
      if (entry.frames.length > 1) animated.push([canvas, entry]);
      return tile;
    });
    $("signs").replaceChildren(...tiles);
  }
  send({ do: "practise", sign: entries[0].sign });
  let tick = 0;
  clearInterval(timer);
  timer = setInterval(() => {
    tick += 1;
    if (chosen) draw($("model"), chosen, tick);
    if (!matchMedia("(prefers-reduced-motion)").matches) for (const pair of animated) draw(...pair, tick);
  }, 1000 / FPS);
}

export function closeGuide() {
  clearInterval(timer);
  $("guide").hidden = true;
  $("talk").hidden = false;
}

export function showPractice({ practising, practice_read: read }) {
  chosen = entries.find((entry) => entry.sign === practising);
  if (!chosen) return;
  show("practised", alone(chosen.sign));
  show("practised-name", `${chosen.name} · ${chosen.strokes.join(" → ")}`);
  show("verdict", read === practising ? say("right") : read ? `${say("read_as")} ${alone(read)}` : say("your_turn"));
  $("verdict").className = read === practising ? "right" : "";
}
