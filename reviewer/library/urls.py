from django.urls import path

from reviewer.library import printed
from reviewer.library.views import browsing, managing, reading

app_name = "library"
# A key may hold slashes, so no two of these end alike.
urlpatterns = [
    path("", browsing.library, name="library"),
    path("<path:key>/history/", browsing.history, name="history"),
    path("<path:key>/manage/", managing.manage, name="manage"),
    path("<path:key>/title/", managing.rename, name="rename"),
    path("<path:key>/review-by/", managing.review_by, name="review_by"),
    path("<path:key>/withdraw/", managing.withdraw, {"withdrawn": True}, name="withdraw"),
    path("<path:key>/reinstate/", managing.withdraw, {"withdrawn": False}, name="reinstate"),
    path("<path:key>/versions/<int:number>/", reading.version, name="version"),
    path("<path:key>/versions/<int:number>/find/", reading.find, name="find"),
    path("<path:key>/versions/<int:number>/fate/", reading.fate, name="fate"),
    path("<path:key>/versions/<int:number>/set-aside/", reading.set_aside, name="set_aside"),
    path("<path:key>/versions/<int:number>/original/", reading.original, name="original"),
    path("<path:key>/versions/<int:number>/void/", managing.void, name="void"),
    path("<path:key>/versions/<int:number>/printed/", printed.passage, name="printed"),
    path("<path:key>/versions/<int:number>/pages/<int:page>.jpg", printed.picture, name="picture"),
    path("<path:key>/", browsing.document, name="document"),  # Last, as it matches all the above.
]
