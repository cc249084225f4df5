"""The limit of an upload, which Django and gunicorn would otherwise write to disk at any size."""

from typing import Any

from django.core.exceptions import RequestDataTooBig
from django.core.files.uploadhandler import TemporaryFileUploadHandler

LARGEST_REQUEST = 2**30 + 2**26
"""A little above the limit of a file, so that the import can name the file that is past it."""


class BoundedUpload(TemporaryFileUploadHandler):
    def handle_raw_input(self, input_data: Any, META: Any, content_length: int, *_: Any, **__: Any) -> None:
        if content_length > LARGEST_REQUEST:
            raise RequestDataTooBig("The upload is past the limit of 1 GB.")
