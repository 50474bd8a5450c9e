"""A programme as anyone's JSON or YAML.

`documents` parses it. `sessions` finds the sessions in it, however they are nested, with the help of `keys` (what a key
means), `references` (what an id stands for) and `cells` (what a value says). `reading` hands them to the reader of
tables, as rows. `paging` knows an answer that comes in several pages.
"""
