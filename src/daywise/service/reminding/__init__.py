"""Reminders by Web Push: what to say and when, how to send it, and the job that does so."""
