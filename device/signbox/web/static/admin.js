import { previewOn } from "./hands.js";
import { $, connect, say, show } from "./page.js";

const send = connect("admin", {
  onState: draw,
  onPicture: previewOn($("preview")),
  onError: (error) => show("error", say(error)),
  onLost: () => draw({ step: "pin", result: {} }),
});

function draw({ step, phase, takes, can_pair: canPair, result }) {
  for (const name of ["pin", "consent", "studio"]) $(`${name}-step`).hidden = name !== step;
  $("pairing").hidden = step !== "consent" || !canPair;
  show("phase", phase !== "idle" && phase && say(phase));
  $("takes").textContent = takes;
  const isBusy = phase === "get_ready" || phase === "recording";
  $("record").disabled = isBusy;
  for (const id of ["teach", "save", "discard"]) $(id).disabled = isBusy || !takes;
  show("code", result.code);
  show("fingerprint", result.fingerprint && `SHA-256 ${result.fingerprint}`);
  show("result", result.taught ? `${say("taught")} ${result.taught}. ${result.terms}` : result.saved && `${say("saved")} ${result.saved}`);
  show("clash", result.clash && `${say("clash")} ${result.clash}`);
}

function act(action) {
  show("error", "");
  send(action);
}

$("pin-step").onsubmit = (event) => {
  event.preventDefault();
  act({ do: "unlock", pin: $("pin").value });
  $("pin").value = "";
};
for (const id of ["consent", "record", "discard", "teach", "save", "pair", "leave"]) {
  $(id).onclick = () => act({ do: id, sign: $("sign").value, signer: $("signer").value });
}
