// Where a quote stands, in words.

export function clock(seconds) {
  return new Date(seconds * 1000).toISOString().slice(11, 19).replace(/^0(0:0?)?/, "");
}

export function speakerName(speaker) {
  return speaker?.length === 1 ? `Speaker ${speaker}` : speaker;
}

export function placeWithin({ location: at, highlighted }) {
  return [
    ...["page", "slide", "cell", "line"].filter((unit) => at[unit]).map((unit) => `${unit} ${at[unit]}`),
    at.seconds !== undefined && clock(at.seconds),
    speakerName(at.speaker),
    at.heading && `“${at.heading}”`,
    at.figure && "figure",
    at.recognised && "recognised text",
    highlighted && "highlighted",
  ].filter(Boolean).join(", ");
}

/** Of a citation, a passage under a decline or a search result. */
export function quoteOf(origin) {
  return origin.quote ?? origin.excerpt ?? origin.text;
}
