// What every page needs: language, the live connection, and elements that hold text only as text.
import { WORDS } from "./words.js";

export const setup = await (await fetch("/setup.json")).json();
export const $ = (id) => document.getElementById(id);
let language = setup.language === "th" ? "th" : "en";
let redraw = () => {};

export const say = (key) => WORDS[key]?.[language === "th" ? 0 : 1] ?? key;

export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export const button = (text, onclick, className = "") => make("button", { type: "button", onclick, className }, text);

// A mark needs something to sit on.
export const seated = (text) => text.replace(/(?<=^|\s)[\p{Mn}ำ]/gu, "◌$&");
export const alone = (sign) => (sign === " " ? "␣" : seated(sign));

export function show(id, text) {
  $(id).hidden = !text;
  if ($(id).textContent !== (text || "")) $(id).textContent = text || "";
}

// Rebuilds only on change, or a button would vanish from under a finger.
const built = new WeakMap();
export function fill(element, content, build) {
  const key = JSON.stringify([language, content]);
  if (built.get(element) === key) return false;
  built.set(element, key);
  const focused = [...element.children].indexOf(document.activeElement);
  element.replaceChildren(...build());
  element.children[Math.min(focused, element.children.length - 1)]?.focus();
  return true;
}

export function setLanguage(chosen = setup.language === "th" ? "th" : "en") {
  document.documentElement.lang = language = chosen;
  for (const element of document.querySelectorAll("[data-say]")) element.textContent = say(element.dataset.say);
  for (const element of document.querySelectorAll("[data-label]")) element.ariaLabel = say(element.dataset.label);
  for (const element of document.querySelectorAll("[data-prompt]")) element.dataset.empty = say(element.dataset.prompt);
  redraw();
}
$("language").onclick = () => setLanguage(language === "th" ? "en" : "th");
setLanguage();

export function connect(side, { onState, onPicture, onError = () => {}, onLost }) {
  let socket;
  const send = (message) => socket.readyState === WebSocket.OPEN && socket.send(message);
  function open() {
    socket = new WebSocket(`${location.origin.replace("http", "ws")}/live/${side}`);
    socket.binaryType = "arraybuffer";
    socket.onopen = () => {
      show("offline", "");
      if (onPicture) send("picture");
    };
    socket.onmessage = async ({ data }) => {
      if (typeof data !== "string") {
        await onPicture(data).catch(console.error);
        return requestAnimationFrame(() => send("picture")); // a hidden tab asks for none
      }
      const { state, error } = JSON.parse(data);
      if (error) return onError(error);
      redraw = () => onState(state);
      redraw();
    };
    socket.onclose = () => {
      redraw = () => {};
      show("offline", say("offline"));
      onLost(); // nobody would be there to wipe what is on the screen
      setTimeout(open, 1000);
    };
  }
  open();
  return (action) => send(JSON.stringify(action));
}
