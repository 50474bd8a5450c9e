"""An event that is running: stored plans, revisions and background work. It knows no HTTP."""
