// Typeset the maths, give each slide the largest type that fits it, and then start the show.

const LARGEST = 42, SMALLEST = 22; // pixels, on a slide of 1280 by 720

function overflows(box) {
  return box.scrollHeight > box.clientHeight || box.scrollWidth > box.clientWidth;
}

function fit(box, largest) {
  for (let size = largest; size >= SMALLEST; size--) {
    box.style.fontSize = `${size}px`;
    if (!overflows(box)) break;
  }
}

window.MathJax = {
  tex: { packages: { "[-]": ["noundefined", "noerrors"] } },
  svg: { scale: 0.96 },
  options: { enableMenu: false },
  startup: {
    async pageReady() {
      await Promise.all([...document.fonts].map((font) => font.load()));
      await MathJax.startup.defaultPageReady();
      // The speaker's window lacks the style that hides the copy made for screen readers.
      for (const copy of document.querySelectorAll(".notes mjx-assistive-mml")) copy.remove();
      for (const title of document.querySelectorAll(".frame h2")) fit(title, 50);
      for (const content of document.querySelectorAll(".content")) fit(content, LARGEST);
      await Reveal.initialize({
        width: 1280,
        height: 720,
        margin: 0,
        maxScale: 4,
        center: false,
        controls: false,
        hash: true,
        transition: "none",
        scrollActivationWidth: 0,
        plugins: [RevealNotes],
      });
    },
  },
};
