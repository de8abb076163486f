"""Load the site's models. torch is imported only then, so a web process never holds it."""

from typing import TYPE_CHECKING

from django.conf import settings

if TYPE_CHECKING:
    from scoring.engine.core.hub import OnDownload
    from scoring.engine.core.model import Models


def load_models(
    on_download: "OnDownload", with_draft: bool = True, proposing: bool = True
) -> "Models":
    """The models that the settings name. Without a draft, the target stands in for it.

    The masked model is needed only for `proposing` words.
    """
    from scoring.engine.core import model

    target = settings.REMIXCMS_MODEL or model.default_target(settings.REMIXCMS_DEVICE)
    draft = settings.REMIXCMS_DRAFT_MODEL if with_draft else target
    masked = settings.REMIXCMS_MASKED_MODEL if proposing else model.NO_MODEL
    return model.load_models(
        target, draft, settings.REMIXCMS_DEVICE, settings.REMIXCMS_DTYPE, on_download, masked
    )
