"""What Word and PowerPoint files have in common: XML, typefaces, a theme and charts."""
