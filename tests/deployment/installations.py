"""Installations to back up and to restore into."""

import json
import subprocess

from tests.product import ROOT, Product

_FURNISH = """
from decimal import Decimal
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from sciannot.accounts.tokens import issue_token
from sciannot.datasets.storage import save_file
from sciannot.demo.project import load_demo
from sciannot.accounts.models import User

ada = User.objects.create(username="ada", is_superuser=True)
project = load_demo()
project.rates.create(kind="annotation", unit="document", amount=Decimal("1.10"))
save_file(project, ContentFile(bytes(range(256))))
default_storage.save(f"models/{project.pk}/weights.zip", ContentFile(b"weights" * 100_000))
print(issue_token(ada, "test"))
"""


class Installation(Product):
    def __init__(self, folder, **env):
        super().__init__(folder, env={"PYTHONPATH": str(ROOT), **env})

    def furnish(self):
        """Load the demo, which has work in every state, and return an administrator's token."""
        return self.shell(_FURNISH)

    def contents(self):
        code = "import json; from tests.deployment.contents import contents; print(json.dumps(contents()))"
        return json.loads(self.shell(code))

    def refused(self, *arguments):
        """The one line that a command fails with."""
        line = [*self.command, *map(str, arguments)]
        done = subprocess.run(line, env=self.env, capture_output=True, text=True)
        assert done.returncode == 1 and len(done.stderr.splitlines()) == 1, done.stderr
        return done.stderr
