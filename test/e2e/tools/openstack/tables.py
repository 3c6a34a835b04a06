"""Makes the tables of Neutron and Octavia from their models, since their migrations do not run on SQLite."""

import sqlalchemy
from neutron.db.migration.models import head
from octavia.db import models

head.get_metadata().create_all(sqlalchemy.create_engine("sqlite:///neutron.db"))
models.LoadBalancer.metadata.create_all(sqlalchemy.create_engine("sqlite:///octavia.db"))
