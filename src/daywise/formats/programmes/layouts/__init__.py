"""Turns a sheet, however it is laid out for people, into a table with a row for each showing.

`reading` leads: it spreads a sheet on a `canvas`, finds its times (`axes`), cuts it into `blocks`, and reads each as
one of the `grids` or `lists`. `lanes` reads a grid's header, and `parts` tells apart blocks that name no day or room.
`labels` tells what one cell is, `contents` what a column holds, and `cells` what a grid's cell says.
"""
