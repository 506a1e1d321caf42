"""The agent's kernel as machine code for other platforms: WebAssembly and shared libraries."""
