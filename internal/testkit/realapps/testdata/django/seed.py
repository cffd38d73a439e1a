import datetime
import os

import django
from django.core.management import call_command

django.setup()
call_command("migrate", run_syncdb=True, verbosity=0)

from django.contrib.auth.models import Group, User
from shop.models import Author, Book, Chapter, Order, Publisher, Tag

User.objects.create_superuser("owner", "owner@example.test", os.environ["PASSWORD"])
User.objects.create_user("clerk", "clerk@example.test")
Group.objects.create(name="Editors")
publishers = [Publisher.objects.create(code=name.lower(), name=name + " Press") for name in ["Harbour", "Lantern", "Meadow"]]
tags = [Tag.objects.create(name=name, slug=name.lower()) for name in ["History", "Nature", "Travel"]]
authors = [
    Author.objects.create(name=f"Author {letter}", email=f"{letter.lower()}@example.test", born=datetime.date(1950 + 7 * i, 1 + i, 9), active=i != 2)
    for i, letter in enumerate("DBECA")
]
for i in range(24):
    book = Book.objects.create(
        title=f'{["Winter", "Amber", "Quiet", "Lost"][i % 4]} {["Rivers", "Gardens", "Islands", "Roads", "Towers", "Bridges"][i // 4]}',
        author=authors[i % 5], publisher=publishers[i % 3], price=4 + i * 37 % 120, in_stock=i % 4 != 1,
        published=datetime.date(2001 + i * 7 % 20, 1 + i % 12, 1 + i),
    )
    book.tags.add(tags[i % 3])
    Chapter.objects.create(book=book, title="Beginnings", first_page=1, last_page=20 + i)
    Order.objects.create(
        customer=f"Customer {i * 7 % 24 + 1}", book=book, quantity=1 + i * 5 % 12, status=["new", "paid", "sent"][i % 3],
        placed=datetime.datetime(2024, 1 + i % 12, 1 + i, 10, tzinfo=datetime.timezone.utc), details={"city": "Oslo"},
    )
