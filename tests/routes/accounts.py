from sciannot.accounts.links import first_account_link, reset_link
from sciannot.accounts.models import User
from tests.routes.route import ANYONE, USERS, Route

ADMINISTRATOR = ("administrator",)
ROUTES = [
    Route("login", ANYONE),
    Route("logout", USERS, "POST"),
    Route("welcome", ANYONE, parts={"secret": "welcome_secret"}),
    Route("reset_password", ANYONE, parts={"secret": "reset_secret"}),
    Route("account", USERS),
    Route("account", USERS, "POST", {"name": "script"}),
    Route("change_password", USERS),
    Route("revoke_token", ("annotator",), "POST"),
    Route("accounts", ADMINISTRATOR),
    Route("issue_reset_link", ADMINISTRATOR, "POST", parts={"user_id": "account_id"}),
    Route("set_status", ADMINISTRATOR, "POST", {"status": "disabled"}, {"user_id": "account_id"}),
]


def furnish(team):
    administrators = list(User.objects.filter(is_superuser=True).values_list("pk", flat=True))
    User.objects.update(is_superuser=False)
    welcome = first_account_link()
    User.objects.filter(pk__in=administrators).update(is_superuser=True)
    return {
        "welcome_secret": welcome.split("/")[-2],
        "reset_secret": reset_link(team.second.user).split("/")[-2],
        "token_id": team.annotator.user.tokens.first().pk,
        "account_id": team.second.user.pk,
    }
