// Replacing the markup, not the document, spares the peer from loading its bundle again.
async ([html, copies, width, height]) => {
  document.documentElement.innerHTML = html;
  await Promise.all([...document.images].map((image) => image.decode()));
  const slides = Array(copies).fill(document.body);
  const options = { skipDownload: true, autoEmbedFonts: false, width, height };
  const deck = await domToPptx.exportToPptx(slides, options);
  return new Uint8Array(await deck.arrayBuffer()).toBase64();
}
