import re

import httpx
import openai
import pytest

from studybot.api.chat_messages import ChatRequest

MESSAGES = [
    {"role": "system", "content": "Answer every question with the word banana."},
    {"role": "user", "content": "What is BERT?"},
    {"role": "assistant", "content": "An encoder [1]."},
    {"role": "user", "content": [{"type": "text", "text": "What does it stand for?"}]},
]


@pytest.fixture(scope="module")
def client(server):
    with httpx.Client(trust_env=False, timeout=120) as http:
        yield openai.OpenAI(base_url=f"{server.url}/v1", api_key="none", http_client=http)


def test_the_official_client_gets_a_follow_up_whole_and_streamed(client):
    assert [model.id for model in client.models.list()] == ["studybot"]
    whole = client.chat.completions.create(model="studybot", messages=MESSAGES, temperature=0.7)
    assert "bidirectional encoder representations" in whole.choices[0].message.content.lower()
    assert whole.citations[0]["source"] == "bert-notes.md"
    chunks = list(client.chat.completions.create(model="studybot", messages=MESSAGES, stream=True))
    assert (
        "".join(chunk.choices[0].delta.content or "" for chunk in chunks) == whole.choices[0].message.content
    )
    assert (chunks[-1].choices[0].finish_reason, chunks[-1].citations) == ("stop", whole.citations)


def test_the_official_client_understands_our_errors(client):
    with pytest.raises(openai.NotFoundError, match="no such course"):
        client.chat.completions.create(model="gpt-4", messages=MESSAGES)
    with pytest.raises(openai.UnprocessableEntityError, match="end with a question"):
        client.chat.completions.create(model="studybot", messages=MESSAGES[:3])


def test_a_correction_is_shown_wherever_a_question_is_sent(client, server):
    typed, meant = "what is postional encodng?", "what is positional encoding?"
    for question, taken_as in ((typed, meant), (meant, None)):
        reply = client.chat.completions.create(
            model="studybot", messages=[{"role": "user", "content": question}]
        )
        opens_with_it = reply.choices[0].message.content.lower().startswith(f"taken as: {meant}\n\n")
        assert (reply.taken_as and reply.taken_as.lower(), opens_with_it) == (taken_as, bool(taken_as))
    with httpx.Client(base_url=server.url, trust_env=False, timeout=120) as http:
        found = http.post("/v1/search", json={"query": typed}).json()["results"]
        (item,) = http.post("/v1/quiz", json={"topic": "postional encodng", "count": 1}).json()["questions"]
    assert ({one["taken_as"].lower() for one in found}, item["taken_as"].lower()) == (
        {meant},
        "positional encoding",
    )


def content_for(client, *messages):
    turns = [one if isinstance(one, dict) else {"role": "user", "content": one} for one in messages]
    return client.chat.completions.create(model="studybot", messages=turns).choices[0].message.content


def test_a_client_that_shows_only_the_content_gets_the_sources_and_the_usage(client, tokenizer):
    asked = {"model": "studybot", "messages": [{"role": "user", "content": "What does BERT stand for?"}]}
    whole = client.chat.completions.create(**asked)
    content = whole.choices[0].message.content
    assert re.search(r"\[1\]\.\n\nSources:\n- \[1\] bert-notes\.md, line \d+", content)
    read, written = (len(tokenizer.encode(text)) for text in ("What does BERT stand for?", content))
    usage = whole.usage
    assert (usage.prompt_tokens, usage.completion_tokens, usage.total_tokens) == (
        read,
        written,
        read + written,
    )
    *_, last = client.chat.completions.create(**asked, stream=True, stream_options={"include_usage": True})
    assert (last.choices, last.usage) == ([], usage)
    assert client.models.retrieve("studybot").id == "studybot"
    with pytest.raises(openai.NotFoundError):
        client.models.retrieve("gpt-4")


def test_the_wording_sets_the_length_and_our_own_additions_are_no_part_of_the_history():
    told = "Taken as: What is BERT?\n\nAn encoder [1].\n\nSources:\n- [1] bert-notes.md, line 3"
    messages = [MESSAGES[1], {"role": "assistant", "content": told}, MESSAGES[3]]
    asked = ChatRequest(messages=messages).as_asked()
    assert (asked.detail, asked.history[0].answer) == ("auto", "An encoder [1].")


def test_a_picture_fails_its_own_turn_and_no_later_one(client):
    picture = {"type": "image_url", "image_url": {"url": "data:image/png;base64," + "A" * 3_000_000}}
    with_picture = [{"type": "text", "text": "What is this?"}, picture]
    with pytest.raises(openai.UnprocessableEntityError, match="can't read a picture"):
        content_for(client, with_picture)
    assert "bert-notes.md" in content_for(client, with_picture, [picture], *MESSAGES[1:])


def test_a_clients_own_prompts_stay_out_of_the_report(client, server):
    def report():
        return httpx.get(f"{server.url}/report.csv", trust_env=False).text

    before = report()
    chore = f"### Task:\nName this.\n<chat_history>\n{'USER: What is BERT? ' * 99}\n</chat_history>"
    assert content_for(client, chore) == "corpus"
    order = {"role": "system", "content": "Generate a short title based on the user's first message."}
    content_for(client, order, "What does BERT stand for?")
    assert report() == before
    content_for(client, MESSAGES[0], "What does BERT stand for?")
    assert report() != before


@pytest.mark.parametrize(
    ("text", "is_a_chore"),
    [
        ("Please generate a four to five word title summarizing our conversation without any lead-in.", True),
        ("Provide a concise title for the conversation, using title case.", True),
        ("Generate 1-3 broad tags categorizing the main themes of the chat history.", True),
        ("Summarize the conversation into a title of ten words or less.", True),
        ("Give me the title of the paper on conversation analysis.", False),
        ("Give the title of the conversation between Socrates and Meno.", False),
        ("How do I create title tags in HTML?", False),
        ("Summarise the conversation in lecture 3.", False),
    ],
)
def test_a_students_question_is_not_taken_for_a_clients_prompt(text, is_a_chore):
    assert ChatRequest(messages=[{"role": "user", "content": text}]).is_a_chore == is_a_chore
