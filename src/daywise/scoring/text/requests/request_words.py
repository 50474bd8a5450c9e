"""The words that a request is wrapped in, by kind. They are no subject alone, though "machine learning" is one."""

from daywise.programme.lookup import plain


def _listed(text: str) -> frozenset[str]:
    return frozenset(plain(text).split())


EXCLUDING = _listed("no not without except excepting excluding exclude neither nor nothing")
EXCLUDING_ABROAD = _listed(
    """kein keine keinen keinem keiner nicht nichts ohne außer  pas sans sauf aucun aucune  sin excepto salvo nada
    senza tranne niente  não exceto  geen niet zonder behalve  ei eikä ilman paitsi  inte utan ikke uden uten
    nie bez  не без кроме"""
)
CONTRASTING = _listed("but however though although just only rather aber sondern mais pero sino maar mutta vaan но")
JOINING = _listed("and or nor plus und oder et ou y ja tai sekä och eller og oraz lub и или")
LIKING = _listed("like likes love loves enjoy enjoys prefer prefers")
WANTING_ABROAD = _listed(
    """interessiere interessieren interessiert interesse mag liebe suche möchte  intéresse intéressent intéressé
    intéressée aime adore cherche  interesa interesan gusta gustan encanta busco quiero  interessa interessano piace
    piacciono cerco  gosto procuro  geïnteresseerd zoek  kiinnostaa kiinnostavat kiinnostunut tykkään pidän etsin
    haluan  gillar intresserad"""
)
INTRODUCING = (
    LIKING | WANTING_ABROAD | _listed("about on in into with regarding concerning around über für sur sobre om")
)
"""What follows one of these is likely to be the subject."""

ARTICLES = _listed("a an the any some")
POSSESSIVE = _listed("my our your his her their")
ORDINALS = _listed("first second third fourth fifth 1st 2nd 3rd 4th 5th")
BEFORE_OCCASION = _listed("on at is it's its be my our")
BEFORE_VERB = _listed("i we she he they who would i'd we'd will i'll we'll could can should")
PERSONAL = _listed("i i'm i'd i've me we we're us she he is are ich wir je j yo")
BEING = _listed("am i'm we're been")

PADDING = _listed("please thanks talks sessions stuff things topics etc")
"""Even an item of a list may end in these."""

WANTING = _listed(
    """want wish hope like love enjoy prefer fancy need care interest interested interesting curious keen passionate
    passion excited fascinated eager fan favourite favorite fond hear see attend watch listen show give recommend
    suggest please really particularly especially much big huge anything something everything thing stuff topic subject
    related regarding concerning involving talk session lecture presentation panel workshop event activity content kind
    sort definitely absolutely"""
)
"""These carry a "not" on to the subject, as in "not a big fan of jazz". The others end it: "no experience of Rust"."""
_DOING = """learn know understand find look seek search discover explore try start begin get go come make take keep
    meet join visit spend work run build help tell ask think feel catch pick dive focus improve become got went came
    made took built told heard read seen done doing led lead leads based live specialise specialize deal cover wait
    mean say send sent bring brought move switch figure check play study"""
_SELF = """myself mine ourselves name people others person someone anyone everyone folks friend colleague team boss
    manager company employer job career role background experience experienced expert beginner newbie newcomer senior
    junior student professional engineer developer researcher hobby skill knowledge idea tip advice basics field area
    conference attendee wife husband partner son daughter"""
_TIME = """time year month week weekend day hour today tomorrow tonight morning afternoon evening ago first second third
    last next new old now currently recently previously lately already still never ever always often sometimes usually
    again soon since yet free spare two three four five six seven eight nine ten twenty"""
_DEGREE = """mostly mainly primarily largely generally basically actually honestly probably maybe perhaps ideally
    hopefully quite pretty rather bit lot little few several many every else whatever good great best better nice cool
    fun awesome amazing useful practical latest small large long short deep deeper main whole total totally complete
    completely sure able enough possible might shall away back along among across around toward towards etc"""
_COURTESY = "hi hello hey thanks thank cheers sorry yes ok okay dear regards advance"
WRAPPING = WANTING | _listed(" ".join((_DOING, _SELF, _TIME, _DEGREE, _COURTESY)))
