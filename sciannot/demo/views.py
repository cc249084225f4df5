from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from extraction.errors import InputError
from sciannot.accounts.models import User
from sciannot.demo.project import load_demo


@require_POST
def demo(request: HttpRequest) -> HttpResponse:
    assert isinstance(request.user, User)
    try:
        return redirect(load_demo(request.user))
    except InputError as error:
        messages.error(request, str(error))
        return redirect("/")
