import io
import random

import pytest
from attending import revise
from builders import showing
from PIL import Image, ImageColor, PngImagePlugin

from daywise.programme import Walks
from daywise.service.look import colours, pictures
from daywise.service.look.settings import look_of, picture_of
from daywise.store import Store, backup, restore
from daywise.web.assets import STATIC

SCRIPT = "<script>alert(1)</script>"
SCALE = {"start": "0 0", "end": "0.5 0", "metres": "500"}


def png(size=(400, 200), colour="navy", mode="RGB", **options):
    Image.new(mode, size, colour).save(content := io.BytesIO(), "PNG", **options)
    return content.getvalue()


def look(visitor):
    return visitor.get("/api/event").json()["look"]


def minutes(event, origin, target):
    return Walks(event.snapshot().programme).between(origin, target) / 60


def contrast(*pair):
    def luminance(colour):
        parts = [part / 255 for part in ImageColor.getrgb(colour)]
        linear = [part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4 for part in parts]
        return sum(weight * part for weight, part in zip((0.2126, 0.7152, 0.0722), linear, strict=True)) + 0.05

    return max(map(luminance, pair)) / min(map(luminance, pair))


def test_any_colour_can_be_read_in_light_and_dark():
    style_sheet = (STATIC / "css/1-base.css").read_text().replace("#fff;", "#ffffff;")
    assert all(f": {background};" in style_sheet for background in (*colours.LIGHT, *colours.DARK))
    draw = random.Random(0)
    for colour in ("#ffffff", "#000000", "#ffff00", "#0000ff", *(f"#{draw.randbytes(3).hex()}" for _ in range(100))):
        shades = colours.palette(colour)
        assert min(contrast(shades.light, behind) for behind in (*colours.LIGHT, shades.light_wash)) >= 4.5
        assert min(contrast(shades.dark, behind) for behind in (*colours.DARK, shades.dark_wash)) >= 4.5
        assert min(contrast("#5a5c6e", shades.light_wash), contrast("#aeb1c4", shades.dark_wash)) >= 4.5
    assert colours.palette("#0b6e4f").light == "#0b6e4f"


def test_the_look_reaches_the_app_and_its_manifest(organiser, visitor):
    assert organiser.submit("look", colour="0B6E4F", welcome="Hello!", site="example.org/2027", privacy="") is None
    assert organiser.submit("look", png()) is None
    shown = look(visitor)
    assert (shown["welcome"], shown["site"]) == ("Hello!", "https://example.org/2027")
    manifest = visitor.get("/manifest.webmanifest").json()
    assert (manifest["theme_color"], manifest["description"]) == ("#0b6e4f", "Hello!")
    icon = Image.open(io.BytesIO(visitor.get(manifest["icons"][0]["src"]).content))
    assert (icon.size, icon.getpixel((256, 256))) == ((512, 512), (0, 0, 128))
    assert organiser.submit("look", remove="") is None
    assert visitor.get(shown["logo"]).status_code == 404


def test_any_button_saves_the_whole_page(organiser, visitor):
    assert organiser.submit("look", png(), welcome="Hello!", embedders="example.org") is None
    assert look(visitor)["logo"] and look(visitor)["welcome"] == "Hello!"
    assert look_of(organiser.event.store).embedders == ("https://example.org",)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"colour": "red; x: y"}, "not a colour"),
        ({"site": "javascript:alert(1)"}, "not a web address"),
        ({"privacy": "javascript://example.org/%0aalert(1)"}, "not a web address"),
        ({"welcome": "x" * 601}, "at most 600"),
        ({"embedders": "*"}, "not a web address"),
        ({"embedders": "example.org 'self'"}, "not a web address"),
    ],
)
def test_what_cannot_be_used_is_refused(organiser, fields, cause):
    assert cause in organiser.submit("look", **fields)


def test_only_a_pictures_pixels_are_kept(organiser, visitor):
    notes = PngImagePlugin.PngInfo()
    notes.add_text("Comment", SCRIPT)
    for page in ("look", "floor-plan"):
        assert organiser.submit(page, png(pnginfo=notes, icc_profile=SCRIPT.encode()) + SCRIPT.encode()) is None
    stored = look_of(organiser.event.store)
    for picture in (stored.logo, stored.icon, stored.floor_plan):
        response = visitor.get(picture.path)
        assert response.headers["content-type"] in ("image/webp", "image/png")
        assert SCRIPT.encode() not in response.content
        assert not Image.open(io.BytesIO(response.content)).info.get("icc_profile")


@pytest.mark.parametrize("page", ["look", "floor-plan"])
def test_uploads_have_limits(organiser, page):
    assert "PNG, JPEG" in organiser.submit(page, f'<svg xmlns="http://www.w3.org/2000/svg">{SCRIPT}</svg>'.encode())
    assert "PNG, JPEG" in organiser.submit(page, png()[:200])
    assert "25 million pixels" in organiser.submit(page, png((6000, 6000), 0, "1"))
    assert "10 MB" in organiser.submit(page, png() + bytes(10 * 1024**2))


def test_a_logo_is_small_and_shows_on_any_background():
    noise = Image.frombytes("RGB", (240, 80), random.Random(0).randbytes(240 * 80 * 3))
    noise.save(content := io.BytesIO(), "PNG")
    assert len(pictures.logo_and_icon(content.getvalue())[0].content) <= pictures.MAX_LOGO_BYTES
    for ink, behind in ((255, (29, 33, 56)), (0, (255, 255, 255))):
        _, icon = pictures.logo_and_icon(png(colour=(ink, ink, ink, 250), mode="RGBA"))
        assert Image.open(io.BytesIO(icon.content)).getpixel((0, 0)) == behind
    assert pictures.logo_and_icon(png(colour=(0, 0, 0, 0), mode="RGBA"))


def test_rooms_on_the_floor_plan_give_walking_times_that_last(organiser, event, visitor):
    organiser.submit("floor-plan", png())
    assert organiser.submit("floor-plan", **SCALE, room=["A", "B", "C"], place=["0.1 0.1", "0.4 0.9", ""]) is None
    assert look(visitor)["floor_plan"]["width"] == 1000
    # 300 m across and 400 m down are 500 m, or 650 m on foot at 75 m a minute. C is known only by its building.
    assert (minutes(event, "A", "B"), minutes(event, "A", "C")) == (9, 8)

    revise(event, piano=showing("09:00-09:50", "A"))
    blank = dict.fromkeys(("latitude", "longitude", "floor", "building"), "")
    assert organiser.submit("rooms", room="A", capacity="90", **blank) is None
    organiser.submit("floor-plan", png(colour="teal"))
    assert minutes(event, "A", "B") == 9
    assert organiser.fields("floor-plan", "place") == ["0.1 0.1", "0.4 0.9", ""]

    organiser.submit("floor-plan", png((200, 400)))
    assert (minutes(event, "A", "B"), look(visitor)["floor_plan"]) == (5, None)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"metres": "far"}, "how many metres"),
        ({"metres": "inf"}, "must be from 5"),
        ({"end": "0 0"}, "further apart"),
        ({"room": "A", "place": "nan 2"}, "on the picture"),
    ],
)
def test_a_scale_or_a_place_that_cannot_be_is_refused(organiser, fields, cause):
    organiser.submit("floor-plan", png())
    assert cause in organiser.submit("floor-plan", **SCALE | fields)


def test_a_backup_holds_the_look(organiser, store, tmp_path):
    organiser.submit("look", png())
    organiser.submit("floor-plan", png())
    backup(store.url, tmp_path / "backup")
    restore(tmp_path / "backup", str(tmp_path / "new.db"))
    restored = Store(str(tmp_path / "new.db"))
    assert look_of(restored) == look_of(store)
    for name in ("logo.webp", "icon.png", "floor-plan.webp"):
        assert picture_of(store, name)
        assert picture_of(restored, name) == picture_of(store, name)
    restored.close()


def test_only_the_timetable_may_be_framed_and_only_by_the_named_sites(organiser, visitor):
    def ancestors(path):
        return visitor.get(path).headers["content-security-policy"].partition("frame-ancestors ")[2]

    assert ancestors("/embed") == "'none'"
    assert organiser.submit("look", embedders="Example.org/programme?day=1,\nhttp://bücher.example:8080") is None
    assert ancestors("/embed") == "https://example.org http://xn--bcher-kva.example:8080"
    assert ancestors("/") == "'none'"
    assert "Jazz brass" in visitor.get("/embed?day=2027-07-24").text
    assert "Jazz brass" not in visitor.get("/embed").text
