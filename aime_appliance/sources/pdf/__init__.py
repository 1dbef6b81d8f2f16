"""PDFs and single pictures as pages of passages. PDFium runs only in the child process of `file.py`."""
