from django.urls import path

from poems.admin.export_page import ExportView
from poems.admin.import_page import ImportView
from poems.admin.menus_page import MenusView
from poems.admin.paste import paste
from poems.admin.reports import ChoicesReport, ScoringReport
from poems.admin.scoring_panel import scoring_status

app_name = "poems_admin"

urlpatterns = [
    path("import/", ImportView.as_view(), name="import"),
    path("paste/", paste, name="paste"),
    path("<int:page_id>/menus/", MenusView.as_view(), name="menus"),
    path("<int:page_id>/export/", ExportView.as_view(), name="export"),
    path("<int:page_id>/scoring/", scoring_status, name="scoring"),
    *(
        path(
            f"reports/{name}/{rest}",
            report.as_view(results_only=bool(rest)),
            name=f"{name}_report{suffix}",
        )
        for name, report in (("scoring", ScoringReport), ("choices", ChoicesReport))
        for rest, suffix in (("", ""), ("results/", "_results"))
    ),
]
