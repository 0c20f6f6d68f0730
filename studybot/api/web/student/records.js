// The shapes of what is kept. A record is checked whenever it is read, from the browser or from a file.

const text = (value) => typeof value === "string";
const flag = (value) => typeof value === "boolean";
const upTo = (most) => (value) => typeof value === "number" && value >= 0 && value <= most;
const maybe = (fits) => (value) => value == null || fits(value);
const listOf = (fits) => (value) => Array.isArray(value) && value.every(fits);
const shaped = (fields) => (value) =>
  typeof value === "object" && value !== null && Object.entries(fields).every(([name, fits]) => fits(value[name]));

const count = upTo(1e9);
const moment = upTo(1e14); // milliseconds since 1970
const [page, slide, cell, line, seconds] = Array(5).fill(maybe(count));
const place = {
  source: text,
  location: shaped({ page, slide, cell, line, seconds, speaker: maybe(text), heading: maybe(text) }),
  url: maybe(text),
};
const citations = listOf(shaped({ ...place, n: count, quote: text }));
const question = { question: text, answer: text, citations };
const narrowing = { sources: listOf(text), highlights: flag };

const SHAPES = {
  exchange: {
    at: moment,
    conversation: text,
    follows: maybe(text), // the exchange that it goes on from
    question: text,
    takenAs: maybe(text),
    narrowing: shaped(narrowing),
    answer: text,
    citations,
    related: listOf(shaped({ ...place, text, excerpt: maybe(text) })),
    ending: maybe(text), // "answered", "declined" or "stopped". One that was cut has none
  },
  // A quiz question or a card, and what the student did with it. The server says what follows from that.
  item: {
    ...question,
    at: moment,
    isRight: maybe(flag), // in its latest quiz
    isSaved: maybe(flag),
    isDropped: maybe(flag),
    schedule: maybe(shaped({})), // as the server gave it
    rating: maybe(text), // at its latest review
  },
  text: { text },
  narrowing,
  quiz: { within: maybe(shaped(narrowing)), posed: maybe(shaped(question)) },
};

export function isSound(kind, record) {
  return shaped({ id: text, ...SHAPES[kind] })(record);
}
