// A picture as PNG, in base64. A canvas costs under half of what a screenshot does.
async ([address, width, height]) => {
  const image = new Image();
  await new Promise((done) => Object.assign(image, { onload: done, onerror: done, src: address }));
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const pen = canvas.getContext("2d", { willReadFrequently: true });
  if (image.naturalWidth) pen.drawImage(image, 0, 0, width, height);
  const png = canvas.toDataURL("image/png");
  canvas.width = 0; // frees its pixels without waiting for the collector
  return png.slice(png.indexOf(",") + 1);
};
