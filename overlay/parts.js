// Builds the card, the bugs and the scoreboard. Text only ever enters the page as text nodes.

import { VERDICTS, leaders, tidy, words } from "./wording.js";

const SVG = "http://www.w3.org/2000/svg";
const UNSPACED = /[\u3040-\u30ff\u3400-\u9fff]/;

export function lowerThird(card, look) {
  const text = words(card, look.labels);
  const logo = look.logo && picture(`/overlay/logo.png?${look.logo}`);
  const title = look.labels.title;
  const tabs = make(
    "div",
    "tabs shrink",
    (title || logo) && make("div", "tab brand", logo, title && caps("title", title)),
    ...text.marks.map((mark) => make("div", "tab mark", caps("", mark))),
  );
  const byline = make(
    "div",
    "byline",
    caps("kicker", look.labels.claim),
    text.speaker && make("div", "speaker shrink", text.speaker),
  );
  const below = [line("fact", text.fact), line("source", text.source)];
  const answer = below.some(Boolean) && make("div", "answer", ...below);
  const copy = make("div", "copy", make("div", "said", byline, line("claim", text.claim)), answer);
  const verdict = make("div", `verdict ${text.sign}`, badge(text.sign, look));
  return make("article", "card", tabs, make("div", "body", verdict, copy));
}

export function bugs({ replay, checking }, { labels }) {
  return make(
    "div",
    "bugs",
    replay && make("div", "bug replay", caps("shrink", labels.replay)),
    checking && make("div", "bug checking", caps("shrink", labels.checking)),
  );
}

export function scoreboard(scores, look) {
  const signs = VERDICTS.map((verdict) => verdict.toLowerCase());
  const count = (number) => make("div", number ? "count" : "count none", String(number ?? 0));
  const name = (speaker) => make("div", "name", make("div", "shrink", tidy(speaker)));
  const row = ({ speaker, counts }) =>
    make("div", "row", name(speaker), ...VERDICTS.map((verdict) => count(counts[verdict])));
  const head = make(
    "div",
    "row head",
    make("div", "name", caps("shrink", look.labels.scoreboard)),
    ...signs.map((sign) => make("div", `column ${sign}`, badge(sign, look))),
  );
  return make("div", "scoreboard", head, ...leaders(scores).map(row));
}

function badge(sign, look) {
  const { outline, cuts } = look.shapes[sign];
  const shape = document.createElementNS(SVG, "svg");
  shape.setAttribute("viewBox", "0 0 100 100");
  shape.setAttribute("aria-hidden", "true");
  for (const points of [outline, ...cuts]) {
    const part = document.createElementNS(SVG, points === outline ? "polygon" : "polyline");
    part.setAttribute("points", points.join(" "));
    shape.append(part);
  }
  return make("div", "badge", shape, caps("word shrink", look.labels[sign]));
}

/** One that fails to load leaves no broken-image sign on air. */
function picture(src) {
  const image = Object.assign(make("img", "logo"), { src, alt: "" });
  image.onerror = () => image.remove();
  return image;
}

/** A label. Only one in capitals is spaced out. */
function caps(className, text) {
  const spaced = text === text.toUpperCase() && text !== text.toLowerCase();
  return make("div", `${className} ${spaced ? "spaced" : ""}`, text);
}

function line(className, text) {
  const breaks = UNSPACED.test(text) ? "unspaced" : "";
  return text && Object.assign(make("p", `${className} ${breaks}`, text), { dir: "auto" });
}

function make(tag, className, ...children) {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children.filter(Boolean));
  return element;
}
