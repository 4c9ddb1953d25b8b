"""The WeVibe network, through a wevibe-mcp on this machine."""
