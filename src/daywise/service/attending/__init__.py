"""What attendees do at a running event: act on their stored plan, share it, and follow friends."""
