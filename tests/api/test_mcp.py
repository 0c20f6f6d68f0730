"""`studybot mcp`, by way of the official package's client."""

import os

import pytest
from mcp import Client as McpClient
from mcp import StdioServerParameters

from studybot.api.mcp_server import mcp_server
from studybot.client import Client
from tests.programs import STUDYBOT


async def called(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content
    return result.structured_content


async def test_another_assistant_starts_the_command_and_searches_asks_and_reads(sample_index, tiny_base):
    program, *arguments = [*STUDYBOT, "mcp", "--index", str(sample_index), "--model", str(tiny_base)]
    command = StdioServerParameters(
        command=program, args=[*arguments, "--strictness", "0"], env={**os.environ}
    )
    async with McpClient(command) as client:
        tools = (await client.list_tools()).tools
        assert {tool.name: tool.annotations.read_only_hint for tool in tools} == dict.fromkeys(
            ("search", "ask", "list_sources", "read_source"), True
        )
        (best,) = (await called(client, "search", query="What does BERT stand for?", count=1))["results"]
        answer = await called(client, "ask", question="What does BERT stand for?", sources=["bert*"])
        assert {best["source"], *(cited["source"] for cited in answer["citations"])} == {"bert-notes.md"}
        assert answer["status"] == "answered"
        whole = await called(client, "read_source", source=best["source"])
        assert {"text": best["text"], "location": best["location"]} in whole["passages"]


async def test_a_long_source_comes_in_parts_that_hold_all_of_it(sample_index, monkeypatch):
    monkeypatch.setattr("studybot.api.mcp_server._PASSAGES_A_PART", 2)
    async with McpClient(mcp_server(Client(index=sample_index))) as client:
        sizes = {one["source"]: one["passages"] for one in (await called(client, "list_sources"))["sources"]}
        count = (await called(client, "read_source", source="lecture-03.vtt"))["parts"]
        parts = [
            await called(client, "read_source", source="lecture-03.vtt", part=n + 1) for n in range(count)
        ]
    times = [passage["location"]["seconds"] for part in parts for passage in part["passages"]]
    assert (count > 1, len(times), times) == (True, sizes["lecture-03.vtt"], sorted({*times}))


@pytest.mark.parametrize(
    ("tool", "arguments", "said"),
    [
        ("read_source", {"source": "../README.md"}, "no such file"),
        ("read_source", {"source": "bert-notes.md", "part": 9}, "The last is part 1"),
        ("ask", {"question": "why " * 300}, "too long"),
        ("search", {"query": " "}, "empty"),
    ],
)
async def test_bad_input_is_explained_to_the_assistant(sample_index, tool, arguments, said):
    async with McpClient(mcp_server(Client(index=sample_index))) as client:
        result = await client.call_tool(tool, arguments)
    assert (result.is_error, said in result.content[0].text) == (True, True)


async def test_a_named_server_is_offered_only_for_what_a_student_may_do():
    async with McpClient(mcp_server(Client(server="http://127.0.0.1:8000"))) as client:
        assert [tool.name for tool in (await client.list_tools()).tools] == ["search", "ask"]
