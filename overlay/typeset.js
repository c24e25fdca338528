// Fits text to its place, by the steps in `graphics/layout.py`.

export function fit(slot, form, spareLines) {
  slot.querySelectorAll(".shrink").forEach(shrink);
  for (const name of ["claim", "fact", "source"]) {
    const element = slot.querySelector(`.${name}`);
    if (element) typeset(element, form[name], spareLines);
  }
}

/** Makes one line smaller until it fits. */
function shrink(element) {
  let size = parseFloat(getComputedStyle(element).fontSize);
  while (element.scrollWidth > element.clientWidth && size > 4) {
    size -= size > 24 ? 2 : 1;
    element.style.fontSize = `${size}px`;
  }
}

function typeset(element, steps, spareLines) {
  const fits = steps.some(([size, most]) => {
    element.style.setProperty("--size", `${size}px`);
    return lines(element) <= most;
  });
  if (!fits) cut(element, steps[steps.length - 1][1] + spareLines);
  balance(element);
}

/** The last resort: keeps as much as fits in `most` lines, up to the end of a word. */
function cut(element, most) {
  if (lines(element) <= most) return;
  const pieces = element.textContent.match(/\S{1,24}\s*/gu);
  let [low, high] = [1, pieces.length];
  const keep = (count) => (element.textContent = `${pieces.slice(0, count).join("").trimEnd()} …`);
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    keep(middle);
    if (lines(element) <= most) low = middle;
    else high = middle;
  }
  keep(low);
}

/** Narrows the text while it keeps its number of lines, so that no word is left alone. */
function balance(element) {
  const count = lines(element);
  for (let percent = 96; count > 1 && percent >= 64; percent -= 4) {
    element.style.maxWidth = `${percent}%`;
    if (lines(element) > count) {
      element.style.maxWidth = `${percent + 4}%`;
      break;
    }
  }
}

function lines(element) {
  return Math.round(element.offsetHeight / parseFloat(getComputedStyle(element).lineHeight)) || 1;
}
