"""Formats that hold pages and lines: PDF, and the output of OCR and transcription tools."""
