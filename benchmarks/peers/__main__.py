"""Daywise beside other solvers, on one core and by CPU time.

python benchmarks/peers timetables [--days NAME ...] [--plans 1] [--limit 120]
python benchmarks/peers trips [--visitors 3] [--factor 10]
DAYWISE_DATA=FOLDER python benchmarks/peers standard [--routes 1 2 3 4] [--seconds 1] [--factors 1 10] [--every 1]
"""

import argparse

import standard
import timetables
import trips

parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
commands = parser.add_subparsers(required=True)
for module in (timetables, trips, standard):
    command = commands.add_parser(module.__name__, description=module.__doc__)
    command.add_argument("--seed", type=int, default=0)
    command.set_defaults(run=module.run)
    module.add_options(command)
args = parser.parse_args()
args.run(args)
