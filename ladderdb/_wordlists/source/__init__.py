"""From a file or a stream to text."""
