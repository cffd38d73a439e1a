from django.core.exceptions import ValidationError
from django.db import models


class Named(models.Model):
    name = models.CharField(max_length=80)

    class Meta:
        abstract = True

    def __str__(self):
        return self.name


class Publisher(Named):
    code = models.SlugField(primary_key=True, max_length=30)
    website = models.URLField(blank=True)


class Author(Named):
    email = models.EmailField(unique=True)
    born = models.DateField(null=True, blank=True)
    biography = models.TextField(blank=True)
    active = models.BooleanField(default=True)


class Tag(Named):
    slug = models.SlugField(unique=True)


class Book(models.Model):
    title = models.CharField(max_length=120)
    author = models.ForeignKey(Author, models.SET_NULL, null=True)
    publisher = models.ForeignKey(Publisher, models.SET_NULL, null=True, blank=True)
    tags = models.ManyToManyField(Tag, blank=True)
    price = models.DecimalField(max_digits=6, decimal_places=2)
    binding = models.CharField(max_length=4, choices=[("hard", "Hardback"), ("soft", "Paperback")], default="soft")
    published = models.DateField()
    in_stock = models.BooleanField(default=True)
    extract = models.FileField(blank=True)

    def __str__(self):
        return self.title


class Chapter(models.Model):
    book = models.ForeignKey(Book, models.CASCADE)
    title = models.CharField(max_length=80)
    first_page = models.PositiveIntegerField()
    last_page = models.PositiveIntegerField()
    added = models.DateField(auto_now_add=True)

    def __str__(self):
        return self.title

    def clean(self):
        if None not in (self.first_page, self.last_page) and self.last_page < self.first_page:
            raise ValidationError("The last page cannot come before the first.")


class Order(models.Model):
    customer = models.CharField(max_length=80)
    book = models.ForeignKey(Book, models.SET_NULL, null=True, blank=True)
    quantity = models.PositiveSmallIntegerField(default=1)
    status = models.CharField(max_length=4, choices=[("new", "New"), ("paid", "Paid"), ("sent", "Sent")], default="new")
    placed = models.DateTimeField()
    details = models.JSONField(null=True, blank=True)

    def __str__(self):
        return f"Order {self.pk}"
