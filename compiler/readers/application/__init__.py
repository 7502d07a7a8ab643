"""What an application binds: Vulkan layouts as JSON, and root signatures in all their forms."""
