"""`python -m daywise.web.languages [CODE...]` updates the catalogues, or starts new ones, and lists what they lack."""

import sys

from daywise.web.languages.catalogues import catalogue_path, codes
from daywise.web.languages.sources import SOURCES, untranslated, up_to_date, write_catalogue

for code in sys.argv[1:] or codes()[1:]:
    for domain in SOURCES:
        catalogue = up_to_date(code, domain)
        write_catalogue(code, domain, catalogue)
        for entry in untranslated(catalogue):
            print(f"{code}/{catalogue_path(code, domain).name}: {entry.id}")
