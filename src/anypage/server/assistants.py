"""Starting the MCP server."""

import functools
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any

from anypage.core.errors import AnypageError
from anypage.core.extras import require
from anypage.core.files import StrPath
from anypage.server.serving import WORKSPACE

if TYPE_CHECKING:
    from mcp.server.mcpserver.tools import Tool

    from anypage.models import ModelSettings


def mcp(*, workspace: StrPath = WORKSPACE, model: "str | ModelSettings | None" = None) -> None:
    """Serve the page commands over MCP on standard input and output, within `workspace`."""
    require("mcp", "mcp")
    from mcp.server.mcpserver import MCPServer

    from anypage.browser import warm_up
    from anypage.server.tools import INSTRUCTIONS, Tools

    warm_up()
    tools = Tools(Path(workspace).expanduser(), model)
    MCPServer(
        "anypage",
        instructions=INSTRUCTIONS.format(folder=tools.folder),
        version=version("anypage"),
        tools=[
            *(_offered(tool, writes=True) for tool in tools.writing()),
            *(_offered(tool, writes=False) for tool in tools.reading()),
        ],
    ).run("stdio")


def _offered(function: Callable[..., Any], *, writes: bool) -> "Tool":
    """A tool that refuses unknown arguments, and whose errors reach the assistant as messages."""
    from mcp.server.mcpserver.exceptions import ToolError
    from mcp.server.mcpserver.tools import Tool
    from mcp.types import ToolAnnotations

    from anypage.server.schemas import content_schemas
    from anypage.server.wording import for_programs

    @functools.wraps(function)
    def explained(**arguments: Any) -> Any:
        try:
            return function(**arguments)
        except AnypageError as error:
            raise ToolError(for_programs(str(error))) from error

    # A named output replaces an earlier file of that name.
    hints = ToolAnnotations(
        read_only_hint=not writes, destructive_hint=writes, open_world_hint=False
    )
    tool = Tool.from_function(explained, annotations=hints, structured_output=False)
    lenient = tool.fn_metadata.arg_model
    strict = type(lenient.__name__, (lenient,), {"model_config": {"extra": "forbid"}})
    tool.fn_metadata.arg_model = strict
    tool.parameters["additionalProperties"] = False
    if "Content" in tool.parameters.get("$defs", ()):
        tool.parameters["$defs"] |= content_schemas("#/$defs/{name}")
    return tool
