from collections.abc import Iterator
from typing import Any

from django.contrib import messages
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.urls import include, path, reverse
from wagtail import hooks
from wagtail.admin.menu import MenuItem
from wagtail.admin.ui.menus import MenuItem as ListingItem

from poems.loom.admin.pages import ICON
from poems.models import PoemPage


@hooks.register("register_admin_urls")
def admin_urls() -> list[Any]:
    return [path("looms/", include("poems.loom.admin.urls"))]


@hooks.register("register_icons")
def icons(registered: list[str]) -> list[str]:
    return [*registered, "loom/icon.svg"]


@hooks.register("register_admin_menu_item")
def looms_item() -> MenuItem:
    return MenuItem("Looms", reverse("loom:list"), icon_name=ICON, order=160)


@hooks.register("register_page_header_buttons")
@hooks.register("register_page_listing_more_buttons")
def start_item(page: Any, user: Any, **_: Any) -> Iterator[ListingItem]:
    if page.specific_class is PoemPage and page.permissions_for_user(user).can_edit():
        address = f"{reverse('loom:start')}?poem={page.pk}"
        yield ListingItem("Start a loom from it", address, icon_name=ICON, priority=6)


@hooks.register("before_delete_user")
def warn_of_private_work(request: HttpRequest, _user: Any) -> None:
    if request.method == "GET":
        messages.warning(request, render_to_string("wagtailusers/lost_with_user.html"))
