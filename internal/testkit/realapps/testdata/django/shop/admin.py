import os

from django.contrib import admin
from django.contrib.auth import admin as _  # registers users and groups

from . import models


class ChapterInline(admin.TabularInline):
    model = models.Chapter
    readonly_fields = ["added"]
    extra = 1


def register(model, **options):
    admin.site.register(model, list_per_page=10, **options)


register(models.Publisher, list_display=["name", "code", "website"])
register(models.Author, list_display=["name", "email", "born", "active"], search_fields=["name"], list_filter=["active"], ordering=["name"])
register(models.Tag, list_display=["name", "slug"], prepopulated_fields={"slug": ["name"]})
register(
    models.Book, list_display=["title", "author", "price", "published", "in_stock"], search_fields=["title"],
    list_filter=["in_stock", "publisher", "tags"], autocomplete_fields=["author"], filter_horizontal=["tags"],
    radio_fields={"binding": admin.HORIZONTAL}, inlines=[ChapterInline],
)
register(
    models.Order, list_display=["customer", "book", "quantity", "status", "placed", "details"], list_editable=["status"],
    list_filter=["status"], raw_id_fields=["book"], date_hierarchy="placed",
)

for model in list(admin.site._registry):
    if os.environ["MODELS"] and model._meta.model_name not in os.environ["MODELS"].split():
        admin.site.unregister(model)
