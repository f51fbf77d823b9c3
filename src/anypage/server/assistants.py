"""Starting the MCP server."""

from pathlib import Path
from typing import TYPE_CHECKING

from anypage.core.extras import require
from anypage.core.files import StrPath
from anypage.server.serving import WORKSPACE

if TYPE_CHECKING:
    from anypage.models import ModelSettings


def mcp(*, workspace: StrPath = WORKSPACE, model: "str | ModelSettings | None" = None) -> None:
    """Serve the page commands over MCP on standard input and output, within `workspace`."""
    require("mcp", "mcp")
    from mcp.server.mcpserver import MCPServer

    from anypage.browser import warm_up
    from anypage.server.tools import INSTRUCTIONS, Tools

    warm_up()
    tools = Tools(Path(workspace).expanduser(), model)
    server = MCPServer("anypage", instructions=INSTRUCTIONS.format(folder=tools.folder))
    for tool in tools.all():
        server.add_tool(tool, structured_output=False)
    server.run("stdio")
