"""A programme as anyone's JSON or YAML.

`documents` parses it. `sessions` finds the sessions in it, however they are nested; `objects` reads each, and `groups`
tells their days and rooms apart. Those rest on `keys` (what a key means), `references` (what an id stands for) and
`cells` (what a value says). `reading` hands the sessions to the reader of tables, as rows. `paging` knows an answer
that comes in several pages.
"""
