// Draws skeletons, and the mirrored preview.
const FINGERS = [[0, 1, 2, 3, 4], [5, 6, 7, 8], [9, 10, 11, 12], [13, 14, 15, 16], [17, 18, 19, 20]];
const PALM = [0, 1, 5, 9, 13, 17];
const COLOURS = ["#ffd166", "#7fe3c4", "#8fc7ff", "#d7b4ff", "#ff9fb2"];

export function drawHands(context, hands, width) {
  context.lineCap = context.lineJoin = "round";
  for (const points of hands) {
    const trace = (indices) => {
      context.beginPath();
      for (const index of indices) context.lineTo(...points[index]);
    };
    trace(PALM);
    context.fillStyle = "#ffffff38";
    context.fill();
    FINGERS.forEach((finger, number) => {
      trace(finger);
      for (const [colour, scale] of [["#0e1c26", 1.6], [COLOURS[number], 1]]) {
        Object.assign(context, { strokeStyle: colour, lineWidth: width * scale });
        context.stroke();
      }
    });
  }
}

export const previewOn = (canvas) => async (data) => {
  const bytes = new Uint8Array(data);
  const split = bytes.indexOf(10) + 1;
  const { size, hands } = JSON.parse(new TextDecoder().decode(bytes.subarray(0, split)));
  const picture = split < bytes.length && (await createImageBitmap(new Blob([bytes.subarray(split)])));
  const scale = 640 / Math.max(...size);
  [canvas.width, canvas.height] = size.map((side) => side * scale);
  const context = canvas.getContext("2d");
  context.setTransform(-scale, 0, 0, scale, canvas.width, 0);
  if (picture) {
    context.drawImage(picture, 0, 0, ...size);
    picture.close();
  }
  drawHands(context, hands, (picture ? 3 : 9) / scale);
};
