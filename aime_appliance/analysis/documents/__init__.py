"""What a report on a document adds to the analysis: a choice of pages, a critic, and recommendations."""
