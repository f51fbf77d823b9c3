import asyncio
import json
import sys

from mcp import Client, StdioServerParameters

from tests.support.pages import SAMPLES, picture_bytes


def test_an_assistant_gets_sound_files_inside_its_workspace_only(tmp_path):
    space = tmp_path / "space"
    space.mkdir()
    (tmp_path / "decoy.html").write_text("<p>Private</p>")
    (space / "photo.png").write_bytes(picture_bytes())
    overflowing = (SAMPLES / "traps/plain-overflow.html").read_text()
    arguments = ["-m", "anypage", "mcp", "--workspace", str(space)]

    async def session():
        async with Client(StdioServerParameters(command=sys.executable, args=arguments)) as client:

            async def report(tool, **given):
                text, preview = (await client.call_tool(tool, given)).content
                assert preview.mime_type == "image/jpeg"
                return json.loads(text.text)

            names = {tool.name for tool in (await client.list_tools()).tools}
            assert names >= {"make", "derender", "compose", "check", "fit", "resize", "export"}
            assert not (await report("check", page=overflowing))["sound"]
            assert (await report("fit", page=overflowing, outputs=["a.pdf", "a.html"]))["sound"]
            assert (await report("export", page="a.html", outputs=["a.pptx"]))["files"] == [
                "a.pptx"
            ]
            assert (await report("resize", page="a.html", size="square"))["sound"]
            assert (await report("derender", file="a.pdf"))["sound"]
            assert (await report("make", brief="Poster: Kite Day, 3 May"))["sound"]
            assert (await report("compose", texts=["Kite Day"], images=["photo.png"]))["sound"]
            for given in (
                {"page": "../decoy.html", "outputs": ["b.png"]},
                {"page": "a.html", "outputs": ["../b.png"]},
            ):
                refusal = await client.call_tool("export", given)
                assert refusal.is_error
                assert "outside the workspace" in refusal.content[0].text

    asyncio.run(session())
    assert (space / "a.pdf").read_bytes().startswith(b"%PDF")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["decoy.html", "space"]
