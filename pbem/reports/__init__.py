"""From templates to text, HTML, pictures and the archive."""
