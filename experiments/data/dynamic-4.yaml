# The second geometry stage.
array: dynamic
channels: [4]
