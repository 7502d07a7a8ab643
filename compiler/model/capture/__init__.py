"""A recorded run of a Vulkan application: its objects, the rules of binding, and its steps."""
