"""Word documents, read from their XML: python-docx drops inserted text and resolves no style."""
