"""These modules read what an application binds: a Vulkan layout in JSON, or a root signature."""
