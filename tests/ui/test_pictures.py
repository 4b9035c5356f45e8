"""Decoding pictures."""

import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw

from ui.style.pictures import Animation, decode, decode_cover, file_extension, is_dark_on_transparent, own_width

pytestmark = pytest.mark.usefixtures("qapp")
FORMATS = ["png", "jpeg", "gif", "webp", "avif", "bmp"]


def saved(image, kind, **options):
    image.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def halves(width=64, height=32):
    image = Image.new("RGB", (width, height), "red")
    image.paste("blue", (width // 2, 0, width, height))
    return image


@pytest.mark.parametrize("kind", FORMATS)
def test_the_usual_formats_are_read(kind):
    image = decode(saved(halves(), kind), 16, 2)
    assert image.size().toTuple() == (32, 16)
    assert image.pixelColor(2, 8).red() > 200 and image.pixelColor(29, 8).blue() > 200
    assert file_extension(saved(halves(), kind)) == "." + kind.replace("jpeg", "jpg")
    assert (own_width(saved(halves(), kind)), own_width(b"no picture")) == (64, 0)


def test_a_thumbnail_is_cut_from_the_middle():
    svg = b'<svg xmlns="http://www.w3.org/2000/svg" width="90" height="9"><rect width="45" height="9" fill="red"/>'
    for data in (saved(halves(4000, 400), "jpeg"), svg + b'<rect x="45" width="45" height="9" fill="blue"/></svg>'):
        image = decode_cover(data, 40, 30, 2)
        assert image.size().toTuple() == (80, 60)
        assert image.pixelColor(30, 30).red() > 200 and image.pixelColor(50, 30).blue() > 200


def test_a_photograph_is_turned_upright():
    exif = Image.Exif()
    exif[0x0112] = 6
    image = decode(saved(halves(), "jpeg", exif=exif), 100, 1)
    assert image.size().toTuple() == (32, 64) and image.pixelColor(16, 4).red() > 200


def test_sixteen_bit_grey_stays_grey():
    assert decode(saved(Image.new("I;16", (8, 8), 0x8000), "png"), 8, 1).pixelColor(4, 4).red() == 128


@pytest.mark.parametrize(("ink", "expected"), [("black", True), ("navy", True), ("white", False), ("orange", False)])
def test_dark_lines_on_nothing_are_recognised(ink, expected):
    image = Image.new("RGBA", (400, 200))
    ImageDraw.Draw(image).line((0, 0, 400, 200), ink, 2)
    assert is_dark_on_transparent(decode(saved(image, "png"), 400, 1)) == expected
    assert not is_dark_on_transparent(decode(saved(Image.new("RGBA", (9, 9), ink), "png"), 400, 1))


@pytest.mark.parametrize("kind", ["gif", "webp", "png"])
def test_an_animation_goes_round(kind):
    red, blue = (Image.new("RGB", (8, 8), colour) for colour in ("red", "blue"))
    animation = Animation.of(saved(red, kind, save_all=True, append_images=[blue], duration=50), 100, 1)
    frames = [animation.next_frame() for _ in range(3)]
    assert [(f.image.pixelColor(4, 4).red() > 200, f.milliseconds) for f in frames] == [(1, 50), (0, 50), (1, 50)]
    assert Animation.of(saved(red, kind), 100, 1) is None


@settings(max_examples=60)
@given(st.sampled_from(FORMATS), st.integers(0, 300), st.binary(max_size=4), st.booleans())
def test_a_damaged_file_gives_a_picture_or_nothing(kind, place, noise, cut):
    data = saved(halves(), kind)
    image = decode_cover(data[:place] + noise + (b"" if cut else data[place + len(noise) :]), 10, 10, 1)
    assert image.isNull() or image.size().toTuple() == (10, 10)
