// A student's quiz questions and cards. The browser notes what they did, and the server says what follows from it.

const MOST_EXCLUDED = 200; // as the server takes
const MOST_EXCLUDED_BYTES = 40_000; // so that a request stays within the limit on its body

export class Items {
  #study;
  #counted;
  #latest = 0;

  /** `counted` is told how many cards are due. */
  constructor(study, counted) {
    [this.#study, this.#counted] = [study, counted];
  }

  all() {
    return this.#study.memory.all("item");
  }

  isSaved(question) {
    const item = this.#study.memory.get("item", question);
    return Boolean(item?.isSaved && !item.isDropped);
  }

  /** `marks` are added to those that the question has. */
  note({ question, answer, citations }, marks) {
    const { memory } = this.#study;
    memory.put("item", { ...memory.get("item", question), id: question, at: Date.now(), question, answer, citations, ...marks });
    this.recount();
  }

  questions() {
    return this.all().map(({ question }) => question);
  }

  /** The server's reply, with each due card in the place of its position. */
  async dueCards() {
    const [items, turn] = [this.all(), ++this.#latest];
    const reply = items.length ? await this.#call("cards", { items: items.map(marksOf) }) : { cards: 0, due: [] };
    if (turn === this.#latest) this.#counted(reply.due.length);
    return { ...reply, due: reply.due.map((at) => items[at]) };
  }

  recount() {
    this.dueCards().catch(() => {}); // the cards' own panel tells of a fault
  }

  async review(card, rating) {
    this.note(card, { rating, schedule: await this.#call("review", { schedule: card.schedule, rating }) });
  }

  async topics(items = this.all()) {
    const cited = items.filter(({ citations }) => citations.length);
    const sent = cited.map((item) => ({ ...marksOf(item), question: item.question, citation: item.citations[0] }));
    return (await this.#call("topics", { items: sent })).topics;
  }

  #call(route, body) {
    return this.#study.server.call(`v1/revision/${route}`, { ...body, now: new Date(Date.now()).toISOString() });
  }
}

/** The latest of the questions, as many as a quiz can be told to leave out. */
export function toExclude(questions) {
  const latest = questions.slice(-MOST_EXCLUDED);
  while (new Blob([JSON.stringify(latest)]).size > MOST_EXCLUDED_BYTES) latest.shift();
  return latest;
}

function marksOf({ isRight, isSaved, isDropped, schedule, rating }) {
  return { is_right: isRight, is_saved: isSaved, is_dropped: isDropped, schedule, rating };
}
