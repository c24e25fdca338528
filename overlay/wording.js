// The words of a card as viewers read them. `graphics/wording.py` follows the same rules.

export const VERDICTS = ["TRUE", "MISLEADING", "FALSE", "UNVERIFIED"];
const MAX_SCORES = 8;
const MAX_CHARACTERS = 1200;
const INVISIBLE = /[\x00-\x08\x0e-\x1f\x7f-\x9f\u00ad\u200b\u202a-\u202e\u2066-\u2069\ufeff]/g;
const QUOTED = /^["“”„«]([^"“”„«»]*)["“”»]$/;
const ISO_DATE = /^(\d{4})-(0[1-9]|1[0-2])(?:-([0-3]\d))?$/;

export function words(card, labels) {
  const sign = card.correction ? "correction" : card.verdict.toLowerCase();
  const claim = tidy(card.claim).replace(QUOTED, "$1");
  const [open, close] = labels.quotes;
  const withdrawn = labels.withdrawn.split("{verdict}").join(labels[card.verdict.toLowerCase()]);
  const source = [tidy(card.source), date(tidy(card.source_date), labels)].filter(Boolean).join(" · ");
  return {
    sign,
    verdict: labels[sign],
    speaker: tidy(card.speaker),
    claim: card.verbatim ? open + claim + close : claim,
    fact: tidy(card.correction ? `${withdrawn} ${card.fact ?? ""}` : card.fact),
    source: tidy(card.source) ? `${labels.source} ${source}` : "",
    marks: [card.automated && labels.automated, card.in_advance && labels.in_advance].filter(Boolean),
  };
}

/** The speakers with the most cards, in the frame's own order. */
export function leaders(scores) {
  const total = (score) => Object.values(score.counts).reduce((sum, count) => sum + count, 0);
  const most = [...scores].sort((a, b) => total(b) - total(a)).slice(0, MAX_SCORES);
  return scores.filter((score) => most.includes(score));
}

/** One line, without the control characters that could hide or reorder words. */
export function tidy(text) {
  const start = [...(text ?? "")].slice(0, MAX_CHARACTERS).join("");
  return start.normalize("NFC").replace(INVISIBLE, "").replace(/\s+/g, " ").trim();
}

function date(text, labels) {
  const found = ISO_DATE.exec(text);
  const months = labels.months.trim().split(/\s+/);
  if (!found || months.length !== 12) return text;
  const [, year, month, day = ""] = found;
  return `${day.replace(/^0+/, "")} ${months[month - 1]} ${year}`.trim();
}
