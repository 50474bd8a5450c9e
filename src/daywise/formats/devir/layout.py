"""The entities and their columns. The tenth, `location-location`, is a matrix with a column for each location."""

ENTITIES = {
    "event": (
        "year", "day", "id", "name", "link", "description", "time", "start_time", "end_time", "duration", "location",
        "location_link", "event_type", "event_tag",
    ),
    "user": ("year", "id", "user_name", "user_link", "page_name", "about"),
    "location": ("year", "location", "location_link", "address", "x_coordinate", "y_coordinate"),
    "category": ("year", "category_name", "category_link", "parent_link"),
    "tag": ("year", "tag_name", "tag_link"),
    "event-user": ("year", "event_id", "user_id", "user_name", "value"),
    "user-user": ("year", "user_1", "user_2", "value"),
    "event-category": ("event_id", "event_name", "category_link", "value"),
    "event-tag": ("event_id", "event_name", "tag_link", "value"),
}  # fmt: skip
MATRIX = "location-location"
# The layout names no time zone. Without this file beside it, times are Comic-Con's.
ORIGINAL_ZONE = "America/Los_Angeles"
