// An event of the journal, as one line that an audience can read.

import { LABELS, clock, count, joined, percent, plain } from "../shared/words.js";

const VALUE_CHARS = 240;
const [TRUE, FALSE, MISLEADING, UNVERIFIED] = LABELS;
const LABEL_OF = {
  supported: TRUE,
  contradicted: FALSE,
  overstated: MISLEADING,
  understated: MISLEADING,
  outdated: MISLEADING,
  missing_context: MISLEADING,
};

export const GROUPS = {
  speech: "Speech",
  claims: "Claims and verdicts",
  evidence: "Searches and fetches",
  models: "Model calls",
  refusals: "Rejections and faults",
  timings: "Timings",
  desk: "Desk, air and OBS",
};
/** The first pattern that matches a kind gives its group. */
const PATTERNS = [
  ["refusals", /^trace\..*(reject|fault|fail|lost|gap|skipped)|^(failed|alerted)$/],
  ["speech", /sentence|scanned|audio|listening|hear/],
  ["claims", /^(claim|repeated|verdict)$/],
  ["evidence", /search|fetch|library/],
  ["models", /model|engine/],
  ["timings", /timing/],
];

const said = (speaker, text) => (speaker ? `${speaker}: ${text}` : text);
const carded = ({ card, by, purpose }) => ({
  label: card.verdict,
  text: joined(card.claim, `by ${by}`, `for the ${purpose}`),
});

const WORDINGS = {
  show_started: ({ context, mode, inputs }) => ({ text: joined(context.title, mode, inputs.join(", ")) }),
  show_edited: ({ context }) => ({ text: context.title }),
  sentence: ({ sentence }) => ({ text: said(sentence.speaker, sentence.text) }),
  scanned: ({ sentences, skipped }) => ({
    text: `${sentences.join(", ")} ${skipped ? "skipped under load" : "read for claims"}`,
  }),
  claim: ({ claim, origin }) => ({ text: joined(said(claim.speaker, claim.text), origin) }),
  repeated: ({ claim }) => ({ text: said(claim.speaker, claim.quote) }),
  verdict: ({ verdict, pending }) => ({
    label: LABEL_OF[verdict.reason] ?? UNVERIFIED,
    text: joined(
      verdict.fact || verdict.explanation,
      plain(verdict.reason),
      verdict.cited.length && `cites ${verdict.cited.join(", ")}, ${percent(verdict.confidence)}`,
      verdict.engine,
      ...verdict.flags.map(plain),
      pending.length && `provisional: ${pending.map(plain).join(", ")}`,
    ),
  }),
  approved: carded,
  aired: ({ seconds, visible }) => ({
    text: joined(
      seconds ? `for ${clock(seconds)}` : "with the video",
      visible === false && "not visible in OBS",
    ),
  }),
  countdown: ({ seconds }) => ({ text: `${seconds} s to veto` }),
  "trace.timing": ({ stage }) => ({ text: plain(stage) }),
  "trace.search": ({ provider, purpose, query, outcome, results, detail }) => ({
    text: joined(
      `${provider}, ${purpose}: “${query}”`,
      outcome === "found" ? count(results, "result") : plain(outcome),
      detail,
    ),
  }),
};

/** Any other kind, so that a new one is never hidden. */
function fields(data) {
  const shown = (value) => (typeof value === "string" ? value : JSON.stringify(value)).slice(0, VALUE_CHARS);
  const given = Object.entries(data).filter(
    ([key, value]) => key !== "seconds" && value !== null && value !== "",
  );
  return {
    text: joined(
      ...given.map(([key, value]) =>
        key === "why" ? plain(shown(value)) : `${plain(key)}: ${shown(value)}`,
      ),
    ),
  };
}

/** `{ group, kind, label, text, took }` */
export function describe({ kind, data }) {
  const seconds = kind.startsWith("trace.") ? data.seconds : undefined;
  return {
    group: PATTERNS.find(([, pattern]) => pattern.test(kind))?.[0] ?? "desk",
    kind: plain(kind.replace("trace.", "")),
    took:
      typeof seconds !== "number"
        ? ""
        : seconds < 1
          ? `${Math.round(seconds * 1000)} ms`
          : `${seconds.toFixed(1)} s`,
    ...(WORDINGS[kind] ?? fields)(data),
  };
}
