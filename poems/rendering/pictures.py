"""Every copy of a picture is made here: upright, in sRGB, and with nothing in it but pixels."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from io import BytesIO
from math import ceil
from typing import IO, Any
from uuid import uuid4

from django.conf import settings
from filelock import FileLock
from PIL import Image as Pillow
from PIL import ImageCms, ImageOps
from PIL.WebPImagePlugin import WebPImageFile
from wagtail.images.models import Filter, Image, Rendition, SourceImageIOError
from willow import Image as Willow

DAMAGE = (OSError, SyntaxError, ValueError, EOFError, RuntimeError, Pillow.DecompressionBombError)
"""What Pillow and its plugins raise for a file that they cannot read."""

_MARK = "clean-"
"""Begins the key of a stored copy. Any other may hold its original's metadata."""
_OPTIONS: dict[str, dict[str, Any]] = {
    "jpeg": {"quality": 76, "progressive": True, "optimize": True},
    "png": {"optimize": True},
}
_focal_point_key = Filter.get_cache_key
# The allocator keeps freed memory for the thread that used it, unless it is one large block.
_decoder = ThreadPoolExecutor(1)
Pillow.core.set_block_size(2**29)  # type: ignore[attr-defined]


class _LeanWebP(WebPImageFile):
    def load_prepare(self) -> None:
        """Pillow has the frame by now, and would keep the decoder's two copies of it as well."""
        self._decoder = None
        super().load_prepare()


def copy_of(image: Image, size: str, kind: str) -> bytes | None:
    """The stored copy in a size such as `max-80x80`, or None if the original cannot be read.

    A first call writes a row under a lock, so use `new_jpeg` inside a transaction.
    """
    wanted = Filter(f"{size}|format-{kind}")
    key = {"filter_spec": wanted.spec, "focal_point_key": _key(wanted, image)}
    stored = image.renditions.filter(**key)
    with suppress(SourceImageIOError, FileNotFoundError):
        if not stored.exists():
            with FileLock(settings.REMIXCMS_HOME / "copying.lock"):
                if not stored.exists():
                    # Given a file and not its name, Wagtail would decode the copy to measure it.
                    width, height = _write_in_turn(wanted, image, made := BytesIO())
                    name = Rendition.file.field.storage.save(f"images/{uuid4().hex}.{kind}", made)
                    fields = {"file": name, "width": width, "height": height}
                    image.renditions.get_or_create(**key, defaults=fields)
        with stored.get().file.open("rb") as file:
            return bytes(file.read())
    return None


def new_jpeg(image: Image, size: str) -> bytes | None:
    """A copy that is not stored, for one that has to outlast its image."""
    with suppress(SourceImageIOError):
        _write_in_turn(Filter(f"{size}|format-jpeg"), image, made := BytesIO())
        return made.getvalue()
    return None


def opened(copy: bytes) -> Pillow.Image:
    return Pillow.open(BytesIO(copy))


def make_wagtails_copies_too() -> None:
    """For the admin's thumbnails. Wagtail has a hook only for a project's own image model."""

    def run(wanted: Filter, image: Image, output: IO[bytes], source: Any = None) -> Any:
        _write_in_turn(wanted, image, output)
        return Willow.open(output)

    Filter.run, Filter.get_cache_key = run, _key


def delete_other_copies() -> None:
    Rendition.objects.exclude(focal_point_key__startswith=_MARK).delete()


def _key(wanted: Filter, image: Image) -> str:
    return f"{_MARK}{_focal_point_key(wanted, image)}"


def _write_in_turn(wanted: Filter, image: Image, output: IO[bytes]) -> tuple[int, int]:
    """One original is in memory at a time, among all the processes of a data folder."""
    with FileLock(settings.REMIXCMS_HOME / "decoding.lock"):
        return _decoder.submit(_write, wanted, image, output).result()


def _write(wanted: Filter, image: Image, output: IO[bytes]) -> tuple[int, int]:
    try:
        with image.open_file() as file:
            original = Pillow.open(file)
            if original.format == "WEBP":
                file.seek(0)
                original = _LeanWebP(file)
            profile = original.info.get("icc_profile")
            copy = _in_srgb(_fitted(original, image, wanted), profile)
    except DAMAGE as error:
        raise SourceImageIOError(str(error)) from error
    is_photograph = original.format not in ("PNG", "GIF") and copy.mode != "RGBA"
    kind = wanted.spec.partition("format-")[2].split("|")[0] or ("jpeg" if is_photograph else "png")
    if kind == "jpeg" and copy.mode == "RGBA":
        copy = Pillow.alpha_composite(Pillow.new("RGBA", copy.size, "white"), copy).convert("RGB")
    copy.info.clear()
    copy.save(output, kind, **_OPTIONS.get(kind, {}))
    output.seek(0)
    return copy.size


def _fitted(picture: Pillow.Image, image: Image, wanted: Filter) -> Pillow.Image:
    """Upright, cut and scaled. A JPEG is decoded only as finely as the copy needs."""
    size = picture.size
    scale = 1.5 * max(wanted.get_transform(image, each).scale[0] for each in (size, size[::-1]))
    picture.draft(None, (ceil(scale * picture.width), ceil(scale * picture.height)))
    picture.load()
    with suppress(Exception):  # Damaged EXIF raises errors of any kind, and the pixels are whole.
        ImageOps.exif_transpose(picture, in_place=True)
    width, height = sorted(size, reverse=picture.width > picture.height)
    transform = wanted.get_transform(image, (width, height))
    left, top, right, bottom = transform.get_rect().round()  # It may be a pixel too large.
    across, down = picture.width / width, picture.height / height
    box = (
        max(0, left * across),
        max(0, top * down),
        min(picture.width, right * across),
        min(picture.height, bottom * down),
    )
    if picture.mode.startswith("I"):  # Converting 16 bits clips them, so that nearly all is white.
        picture = picture.point(lambda grey: grey / 256).convert("L")
    if picture.has_transparency_data and picture.mode != "RGBA":
        picture = picture.convert("RGBA")
    elif picture.mode not in ("L", "RGB", "RGBA", "CMYK"):
        picture = picture.convert("RGB")
    return picture.resize(transform.size, Pillow.Resampling.LANCZOS, box, reducing_gap=3)


def _in_srgb(picture: Pillow.Image, profile: bytes | None) -> Pillow.Image:
    mode = "RGBA" if picture.mode == "RGBA" else "RGB"
    if profile:
        with suppress(ImageCms.PyCMSError):  # A browser, too, ignores a profile that is no use.
            srgb = ImageCms.createProfile("sRGB")
            converted = ImageCms.profileToProfile(picture, BytesIO(profile), srgb, outputMode=mode)
            return converted or picture
    return picture.convert(mode)
