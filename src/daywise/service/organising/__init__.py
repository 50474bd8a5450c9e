"""What an organiser does to a running event: revisions, feed polling and reports."""
