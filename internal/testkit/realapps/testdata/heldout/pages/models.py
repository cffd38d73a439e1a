from django.db import models
from wagtail.fields import RichTextField
from wagtail.models import Page
from wagtail.snippets.models import register_snippet


class Article(Page):
    date = models.DateField(null=True, blank=True)
    body = RichTextField(blank=True, features=["h2", "bold", "italic", "ul"])
    content_panels = Page.content_panels + ["date", "body"]


@register_snippet
class Notice(models.Model):
    text = models.CharField(max_length=120)
    urgent = models.BooleanField(default=False)

    def __str__(self):
        return self.text
