"""From templates to text, HTML and pictures. It knows no database."""
