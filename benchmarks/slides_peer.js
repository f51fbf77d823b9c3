async ([copies, width, height]) => {
  const slides = Array(copies).fill(document.body);
  const options = { skipDownload: true, autoEmbedFonts: false, width, height };
  const deck = await domToPptx.exportToPptx(slides, options);
  return new Uint8Array(await deck.arrayBuffer()).toBase64();
}
