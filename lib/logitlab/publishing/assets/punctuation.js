// A browser may break a line between a formula and the comma after it. Tie the two together.

document.addEventListener("DOMContentLoaded", () => {
  for (const formula of document.querySelectorAll("span.math.inline, span.math.notranslate")) {
    const { previousSibling: before, nextSibling: after } = formula;
    const range = document.createRange();
    range.selectNode(formula);
    if (before instanceof Text) range.setStart(before, before.data.search(/\S*$/));
    if (after instanceof Text) range.setEnd(after, after.data.search(/\s|$/));
    const tie = document.createElement("span");
    tie.style.whiteSpace = "nowrap";
    range.surroundContents(tie);
  }
});
