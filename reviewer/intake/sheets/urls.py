from django.urls import path

from reviewer.intake.sheets import views

app_name = "sheets"
urlpatterns = [
    path("import/", views.begin, name="import"),
    path("import/<uuid:import_id>/", views.file, name="file"),
    path("import/<uuid:import_id>/report.csv", views.download, name="download"),
    path("import/<uuid:import_id>/discard/", views.discard, name="discard"),
]
