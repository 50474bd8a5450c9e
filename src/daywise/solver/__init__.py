"""The orienteering problem with time windows: arrays in, a route and a bound out. It knows nothing of attendees."""
