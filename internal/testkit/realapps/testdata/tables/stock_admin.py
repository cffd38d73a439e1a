"""Serves that database with SQLAdmin."""

import sys

import sqladmin
import sqlalchemy as sa
import uvicorn
from sqlalchemy.orm import declarative_base
from starlette.applications import Starlette
from starlette.responses import RedirectResponse
from starlette.routing import Route


class Item(declarative_base()):
    __tablename__ = "item"
    id = sa.Column(sa.Integer, primary_key=True)
    name = sa.Column(sa.String, nullable=False)
    price = sa.Column(sa.Integer)
    active = sa.Column(sa.Boolean)
    data = sa.Column(sa.String)


class ItemAdmin(sqladmin.ModelView, model=Item):
    column_list = [Item.id, Item.name, Item.price, Item.active, Item.data]
    column_sortable_list = [Item.name, Item.price]
    column_searchable_list = [Item.name]


try:
    from sqladmin.filters import BooleanFilter
    ItemAdmin.column_filters = [BooleanFilter(Item.active)]
except ImportError:  # before 0.21
    pass

app = Starlette(routes=[Route("/", lambda _: RedirectResponse("/admin/"))])
sqladmin.Admin(app, sa.create_engine("sqlite:///" + sys.argv[1])).add_view(ItemAdmin)
uvicorn.run(app, host="127.0.0.1", port=int(sys.argv[2]))
