"""JavaScript and TypeScript tools."""
