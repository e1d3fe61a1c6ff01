"""What grading leaves: the marks sheet, the gradebook, the report and the feedback."""
