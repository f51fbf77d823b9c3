import asyncio
import json
import os
import sys
from importlib.metadata import version

import jsonschema
from mcp import Client, StdioServerParameters

from tests.support.pages import SAMPLES, picture_bytes

CONTENT = {"title": "Kite Day", "figures": [{"image": "photo.png"}]}


def test_an_assistant_gets_sound_files_inside_its_workspace_only(tmp_path):
    space = tmp_path / "space"
    space.mkdir()
    (tmp_path / "decoy.html").write_text("<p>Private</p>")
    (space / "photo.png").write_bytes(picture_bytes())
    (space / "a.csv").write_text("name\nAda\n")
    overflowing = (SAMPLES / "traps/plain-overflow.html").read_text()
    arguments = ["-m", "anypage", "mcp", "--workspace", str(space)]

    async def session():
        async with Client(
            StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
        ) as client:

            async def report(tool, **given):
                text, preview = (await client.call_tool(tool, given)).content
                assert preview.mime_type == "image/jpeg"
                return json.loads(text.text)

            tools = {tool.name: tool for tool in (await client.list_tools()).tools}
            assert client.server_info.version == version("anypage")
            assert {name for name, tool in tools.items() if tool.annotations.read_only_hint} == {
                "read",
                "check",
                "score",
                "catalog",
            }
            given = {"content": CONTENT, "outputs": ["kites.html"]}
            jsonschema.validate(given, tools["make"].input_schema)
            assert "priced" in json.dumps(tools["make"].input_schema)
            assert (await report("make", **given))["sound"]
            (space / "photo.png").rename(space / "moved.png")
            read = await client.call_tool("read", {"file": "kites.html"})
            content = json.loads(read.content[0].text)["content"] | {"title": "For {{name}}"}
            await report("make", content=content, like="kites.html", outputs=["b.html"])
            assert (await report("restyle", page="b.html", style="retro"))["sound"]
            await client.call_tool(
                "fill", {"page": "b.html", "rows": "a.csv", "outputs": ["{name}.png"]}
            )
            misspelt = await client.call_tool("make", {"brief": "# Hi", "ouputs": ["c.pdf"]})
            assert misspelt.is_error
            assert "ouputs" in misspelt.content[0].text
            assert not (await report("check", page=overflowing))["sound"]
            assert (await report("fit", page=overflowing, outputs=["a.pdf", "a.html"]))["sound"]
            assert (await report("export", page="a.html", outputs=["a.pptx"]))["files"] == [
                "a.pptx"
            ]
            assert (await report("resize", page="a.html", size="square"))["sound"]
            assert (await report("derender", file="a.pdf"))["sound"]
            assert (await report("make", brief="Poster: Kite Day, 3 May"))["sound"]
            assert (await report("compose", texts=["Kite Day"], images=["moved.png"]))["sound"]
            for given in (
                {"page": "../decoy.html", "outputs": ["b.png"]},
                {"page": "a.html", "outputs": ["../b.png"]},
            ):
                refusal = await client.call_tool("export", given)
                assert refusal.is_error
                assert "outside the workspace" in refusal.content[0].text

    asyncio.run(session())
    assert (space / "a.pdf").read_bytes().startswith(b"%PDF")
    assert (space / "Ada.png").exists()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["decoy.html", "space"]
