import os
import sys

import django
from django.conf import settings
from django.core.management import call_command

django.setup()
sys.path.append(settings.DATA)
os.mkdir(settings.DATA + "/page_migrations")
open(settings.DATA + "/page_migrations/__init__.py", "w").close()
settings.MIGRATION_MODULES = {"pages": "page_migrations"}
call_command("makemigrations", "pages", verbosity=0)
call_command("migrate", verbosity=0)

from django.contrib.auth.models import User
from pages.models import Article, Notice
from wagtail.models import Page, Site

User.objects.create_superuser("owner", "owner@example.test", os.environ["PASSWORD"], first_name="Site", last_name="Owner")
welcome = Site.objects.get().root_page
home = Page.get_first_root_node().add_child(instance=Article(title="Garden club", slug="club"))
Site.objects.update(root_page=home)
welcome.delete()
home.refresh_from_db()
for title in ["Seeds", "Compost", "Opening hours", "Tools"]:
    home.add_child(instance=Article(title=title, body="<p>Ask at the gate.</p>"))
    Notice.objects.create(text=title + " has news")
