"""Doors for people and programs: the HTTP API, the studio and the MCP server."""
