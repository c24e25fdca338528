// The dialogs that change a check, for the running show and for past ones.

import { ApiError, get, patch, post } from "./api.js";
import { choice, field, h, option } from "./dom.js";
import { chip, cited, labelOf, passage } from "./findings.js";
import { signed } from "./preferences.js";
import { confirm, dialog } from "./shell.js";
import { LABELS } from "./words.js";

export function speakerField(speaker, names) {
  const input = h("input", {
    name: "speaker",
    value: speaker ?? "",
    maxLength: 100,
    autocomplete: "off",
    list: "speakers",
  });
  return [
    field("Speaker", input),
    h(
      "datalist",
      { id: "speakers" },
      names.map((name) => option(name)),
    ),
  ];
}

/** Card text is one line, so Enter saves. */
function line(name, value, maxLength, required = false) {
  const onkeydown = (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    if (!event.repeat) event.target.form.requestSubmit();
  };
  return h("textarea", { name, value, maxLength, required, rows: 3, dir: "auto", onkeydown });
}

/** The verdict and its source. A label of the producer's own has no source until they pick one. */
function judgement(check) {
  const source = cited(check)[0]?.id ?? "";
  const none = choice("evidence", "", "No source", !source);
  const picks = check.evidence.map((item) => {
    const pick = choice(
      "evidence",
      item.id,
      passage(item, item.id === source ? check.deciding_words : ""),
      item.id === source,
    );
    pick.classList.add("pick");
    return pick;
  });
  const offerNone = (label) =>
    (none.hidden = Boolean(source) && label === check.verdict && check.engine !== "producer");
  const onchange = ({ target }) => {
    offerNone(target.value);
    if (picks.length) target.form.elements.evidence.value = target.value === check.verdict ? source : "";
  };
  offerNone(check.verdict);
  const labels = LABELS.map((label) => choice("verdict", label, chip(label), label === check.verdict));
  return {
    verdict: h("fieldset", { onchange }, h("legend", "Verdict"), h("div.cluster", labels)),
    source: picks.length && h("fieldset", h("legend", "Source on the card"), none, picks),
  };
}

function changes(check, fields) {
  const before = {
    claim: check.claim,
    speaker: check.speaker ?? "",
    verdict: check.verdict ?? "",
    fact: check.fact,
  };
  const changed = Object.keys(before).filter((key) => fields[key].value !== before[key]);
  const found = Object.fromEntries(changed.map((key) => [key, fields[key].value]));
  const picked = fields.evidence?.value ?? "";
  if (picked !== (found.verdict ? "" : (cited(check)[0]?.id ?? ""))) found.evidence = picked || null;
  return found;
}

/** Edits the check at `path`. Resolves to the edited check, or to undefined. */
export async function editCheck(path, names, { recheck = false } = {}) {
  const check = await get(path);
  const { verdict, source } = judgement(check);
  let { revision } = check;

  async function save(fields) {
    try {
      return await patch(path, signed({ ...changes(check, fields), revision }));
    } catch (error) {
      const now = error.status === 409 && (await get(path));
      if (!now || now.revision === revision) throw error;
      revision = now.revision;
      throw new ApiError(
        `It changed while you were editing, and is now ${labelOf(now)}: “${now.claim}” Save again to apply your changes.`,
      );
    }
  }

  const saveAndRecheck = async (fields) =>
    post(`${path}/recheck`, signed({ revision: (await save(fields)).revision }));
  const body = [
    field(
      "Claim",
      line("claim", check.claim, 1000, true),
      recheck && "If you change its meaning, recheck it.",
    ),
    speakerField(check.speaker, names),
    verdict,
    field(
      "Fact",
      line("fact", check.fact, 500),
      "One line for the card. A verdict that you change is recorded as yours.",
    ),
    source,
  ];
  const actions = [
    { label: "Save", run: save },
    recheck && { label: "Save and recheck", run: saveAndRecheck },
  ];
  return dialog(`Edit ${check.id}`, body, actions.filter(Boolean));
}

/** Resolves to the retracted check, or to undefined. */
export function retractCheck(path, check) {
  const text = `“${check.claim}” leaves the air and the scoreboard, and the archive lists it as retracted. This cannot be undone.`;
  return confirm(`Retract ${check.id}?`, text, "Retract", () => post(`${path}/retract`, signed()));
}
