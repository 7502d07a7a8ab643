"""Register allocation, shader flags and handle lowering for DirectX."""
