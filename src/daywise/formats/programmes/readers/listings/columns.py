"""The columns of a programme's table: Daywise's own, and what other people call them."""

import re
from collections.abc import Mapping
from functools import cache, lru_cache

from daywise.formats.messages.questions import UnknownField
from daywise.formats.programmes.readers.listings.terms import OWN_TERMS, TERM_ALIASES
from daywise.formats.tables import Columns, column_key
from daywise.formats.values.languages import unit_words
from daywise.programme import DaywiseError

OWN_COLUMNS = (
    "id", "title", "start", "end", "duration", "room", "categories", "block", "tags", "people", "description",
    "link", "price", "min_age", "language", "recorded", "filler", "uid", "programme", "timezone", "day_change",
    "zone_changes", *OWN_TERMS,
)  # fmt: skip
# Each field's other headings, as in `Columns`.
ALIASES = {
    "title": "sessiontitle eventtitle talktitle eventname sessionname name titel titre act artist subject summary"
    " activity activityname talk session event show film performance sight attraction"
    " what band presentation lecture titulo titolo tytul otsikko nazev intitule vortrag veranstaltung programmpunkt"
    " actividad evento activite atividade attivita activiteit artiste artista artiest kunstler groupe spectacle"
    " pelicula filme ponencia charla palestra titol rubrik cim",
    "start": "startdatetime startsat starttime eventstart sessionstart starts startat begin begins begintime beginn"
    " dtstart datetime timestart from time debut inicio uhrzeit von startdate when"
    " timeslot times zeit startzeit anfang horaire horario inizio orario tijd tid aika"
    " begintijd starttijd aanvang starttid alkaa alku klo czas cas zacatek poczatek inici comeco vremya время начало",
    "end": "enddatetime endsat endtime eventend sessionend ends endat finish finishtime finishes ende dtend timeend"
    " until to stop fin bis enddate endzeit fine fim einde eind slut koniec"
    " eindtijd sluttid slutt loppu paattyy konec termino конец",
    "date": "startdate eventdate sessiondate datum fecha day weekday dato pvm wochentag дата",
    "end_date": "",
    "duration": "durationminutes durationmins durationmin durationhours length lengthminutes minutes mins hours"
    " runtime runningtime dauer duree stay lengthofstay visitlength timeneeded duracion durata duracao duur kesto",
    "id": "eventid sessionid gameid talkid activityid eventkey uniqueid code sessioncode key guid",
    "room": "roomname stage venue location loc venuename locationname place where hall raum saal ort salle lieu sala"
    " auditorium screen buhne buehne scene aula lugar luogo escenario palco zaal locatie sal sali miejsce"
    " local espaco espacio espai lloc auditorio sede ubicacion recinto palcoscenico podium ruimte lokaal plek lokal"
    " scen scena rum rom plats sted tila paikka lava misto mistnost terem helyszin spielort emplacement зал место",
    "building": "location venue cinema kino theatre theater",
    "categories": "category typetrack eventtype sessiontype type kind format genre kategorie"
    " typ categorie categoria tipo style",
    "subcategory": "eventsubtype sessionsubtype subtype gamesystem",
    "block": "track trackname session sessionname theme strand stream",
    "tags": "keywords topics topic labels",
    "people": "speakers speaker speakernames presenters presenter authors author performers performer featuring"
    " artists hosts host persons panelists participants gmnames instructor instructors who guests speakername"
    " referent referenten intervenant intervenants ponente ponentes relatore spreker palestrante"
    " sprekers palestrantes relatori orador oradores orateur orateurs conferencier referentin sprecher prelegent",
    "moderators": "moderator chair chairs",
    "description": "longdescription sessiondescription eventdescription desc details abstract synopsis beschreibung"
    " descripcion descrizione descricao omschrijving opis beschrijving beskrivning beskrivelse kuvaus popis descr",
    "abstract": "shortdescription summary subtitle",
    "link": "url website eventurl weblink",
    "price": "cost fee ticketprice",
    "min_age": "age agerequired agerange agelimit minimumage",
    "language": "lang locale sprache",
    "recorded": "mayrecord videoprivacy recording",
    "published": "active",
    "state": "status sessionstatus eventstatus talkstatus submissionstate statut etat estado stato",
    "cancelled": "canceled iscancelled iscanceled",
    "drop_in": "",
    "all_day": "alldayevent",
    "ticketed": "requiresticket",
    "position": "latlon latlng coordinates",
    "latitude": "lat",
    "longitude": "lon lng long",
    "opening_hours": "openingtimes openhours hoursofoperation offnungszeiten horaires",
    "opens": "opensat openingtime opentime open",
    "closes": "closesat closingtime closetime close",
    "closed": "closedon closeddays closingdays",
    **TERM_ALIASES,
}
FIELDS = tuple(dict.fromkeys([*ALIASES, *OWN_COLUMNS]))
_REMARKS = {"notes", "note", "comments", "comment", "remarks", "notizen", "bemerkungen", "remarques", "notas"}
_WORD = re.compile(r"[A-Z]?[^\W\d_A-Z]+|[A-Z]+(?![a-z])")
_HEAD_DURATIONS = {"days", "hours", "stunden"}


def programme_columns(chosen: Mapping[str, str]) -> Columns:
    """The columns to look for, where the user has `chosen` the headings of some."""
    if unknown := chosen.keys() - set(FIELDS):
        raise DaywiseError(UnknownField(min(unknown), FIELDS))
    return Columns(("title", "start|opens|opening_hours"), FIELDS, ALIASES, chosen, _foreign_aliases)


@lru_cache(4096)
def field_of(heading: str) -> str:
    """The field that this would head if it stood alone; empty if none."""
    return _fields_by_key().get(column_key(heading), "")


def heading_words(heading: str) -> list[str]:
    """Those of "Heure de début", or of "dateTimeStart"."""
    return [column_key(word) for word in _WORD.findall(heading[:80])]


def is_remarks(heading: str) -> bool:
    return column_key(heading) in _REMARKS


@cache
def _foreign_aliases() -> dict[str, str]:
    """The words for "day" and "hour" in other languages."""
    days = sorted(unit_words("day") - _HEAD_DURATIONS)
    hours = sorted(unit_words("hour") - _HEAD_DURATIONS)
    return {"start": " ".join(hours), "date": " ".join(days)}


@cache
def _fields_by_key() -> dict[str, str]:
    aliases = [*ALIASES.items(), *_foreign_aliases().items()]
    aliased = {key: field for field, keys in reversed(aliases) for key in keys.split()}
    return aliased | {column_key(field): field for field in FIELDS}
