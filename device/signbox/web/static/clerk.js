import { cameraFault, clearMessages, showShared } from "./messages.js";
import { $, button, connect, say, setup, show } from "./page.js";

const LONGEST_DICTATION_MS = 29000;
let customerNumber, recorder;
const send = connect("clerk", { onState: draw, onError: (error) => show("note", error), onLost: lost });

async function lost() {
  clearMessages();
  if ((await fetch("/setup.json").catch(() => ({}))).redirected) location.reload(); // this tablet was unpaired
}

function draw(shared) {
  if (shared.customer_number !== (customerNumber ?? shared.customer_number)) $("reply").value = "";
  customerNumber = shared.customer_number;
  showShared(shared, "clerk", (message) => (message.sender === "customer" ? [copyButton(message.text)] : []));
  show("status", cameraFault(shared.camera_fault) || (shared.is_composing && say("composing")));
}

const copyButton = (text) =>
  button(say("copy"), async ({ target }) => {
    await navigator.clipboard.writeText(text);
    target.textContent = say("copied");
  });

async function dictate() {
  if (recorder?.state === "recording") return recorder.stop();
  const stream = await navigator.mediaDevices.getUserMedia({ audio: true });
  const current = (recorder = new MediaRecorder(stream));
  const spokenTo = customerNumber;
  current.ondataavailable = async ({ data }) => {
    for (const track of stream.getTracks()) track.stop();
    $("dictate").textContent = say("dictate");
    show("note", "…");
    const { text, error } = await (await fetch("/dictate", { method: "POST", body: data })).json();
    if (text && spokenTo === customerNumber) $("reply").value = `${$("reply").value} ${text}`.trim();
    show("note", error ?? say("check"));
    $("reply").focus();
  };
  current.start();
  $("dictate").textContent = say("stop");
  setTimeout(() => current.stop(), LONGEST_DICTATION_MS);
}

$("next").onclick = () => send({ do: "next" });
$("dictate").hidden = !setup.can_dictate;
$("dictate").onclick = () => dictate().catch((error) => show("note", error.message));
$("replies").append(
  ...setup.replies.map(({ text, media }, number) => button(text, () => send({ do: "reply", text, media: media && number }))),
);
$("form").onsubmit = (event) => {
  event.preventDefault();
  if (!$("offline").hidden) return; // keep what was typed
  send({ do: "reply", text: $("reply").value });
  $("reply").value = "";
  show("note", "");
};
