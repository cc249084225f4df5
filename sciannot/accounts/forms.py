from django import forms
from django.contrib.auth.forms import UserCreationForm

from sciannot.accounts.models import Token, User


class SignUpForm(UserCreationForm):
    """A new account: `username`, `password1` and `password2`. `save()` returns the user."""

    class Meta:
        model = User
        fields = ["username"]
        help_texts = {"username": "Letters, digits and @ . + - _"}


class TokenForm(forms.ModelForm):
    class Meta:
        model = Token
        fields = ["name"]
        labels = {"name": "What is the token for?"}
