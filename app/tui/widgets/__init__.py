"""The widgets of the explorer. They scroll and take input; `render` says what they show."""
