"""What people chose: crowds, stars from other apps, and attendance from traces."""
