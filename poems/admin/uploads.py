"""Checking an uploaded picture or document. Wagtail checks its size and its name's ending."""

from io import BytesIO
from typing import Any

import filetype
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import SimpleUploadedFile, UploadedFile
from PIL import Image, ImageOps
from wagtail.documents.forms import BaseDocumentForm
from wagtail.images.fields import WagtailImageField
from wagtail.images.forms import BaseImageForm

from poems.models.media import recording_type


class DocumentForm(BaseDocumentForm):
    def clean_file(self) -> Any:
        file = self.cleaned_data["file"]
        if isinstance(file, UploadedFile) and recording_type(file.name or ""):
            # Phones save some M4A files with the signature of an MP4 film.
            kind = filetype.guess_mime(file) or ""
            if not kind.startswith(("audio/", "video/mp4", "video/3gpp")):
                raise ValidationError(f"“{file.name}” is named as a recording, but holds no sound.")
        return file


class PictureField(WagtailImageField):
    def to_python(self, data: Any) -> Any:
        try:
            file = super().to_python(data)  # This decodes the whole picture.
        except (OSError, SyntaxError, ValueError, EOFError, RuntimeError) as error:
            raise ValidationError(
                f"“{data.name}” is damaged or cut short. Save or download it again."
            ) from error
        if file and file.content_type == "image/png":
            if (picture := Image.open(file)).mode == "I;16":
                return SimpleUploadedFile(file.name, _in_eight_bits(picture), file.content_type)
            file.seek(0)
        return file


class ImageForm(BaseImageForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if plain := self.fields.get("file"):
            self.fields["file"] = PictureField(
                label=plain.label, required=plain.required, widget=plain.widget
            )


def _in_eight_bits(scan: Image.Image) -> bytes:
    """Pillow clips a 16-bit grey PNG when it converts it, so that nearly all of it turns white."""
    upright, file = ImageOps.exif_transpose(scan), BytesIO()
    upright.point(lambda grey: grey / 256).convert("L").save(file, "PNG")
    return file.getvalue()
