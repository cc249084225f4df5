"""Django's settings. docs/administrators.md lists the environment variables that they read."""

import os
from datetime import timedelta
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import dj_database_url
from django.conf import global_settings
from django.utils.csp import CSP

from sciannot.server.home import home_folder, stored_secret_key

HOME = home_folder()
SECRET_KEY = os.environ.get("SCIANNOT_SECRET_KEY") or stored_secret_key(HOME)

# A wheel carries the templates and static files inside the package; a checkout keeps them beside it.
_package = Path(__file__).resolve().parent
_assets = _package if (_package / "templates").is_dir() else _package.parent

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "axes",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "sciannot.accounts",
    "sciannot.schemas",
    "sciannot.projects",
    "sciannot.jobs",
    "sciannot.corpus",
    "sciannot.workflow",
    "sciannot.assist",
    "sciannot.robustness",
    "sciannot.datasets",
    "sciannot.demo",
    "sciannot.backups",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.middleware.csp.ContentSecurityPolicyMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "sciannot.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_assets / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "libraries": {"scripts": "sciannot.server.scripts"},
        },
    }
]
FORM_RENDERER = "django.forms.renderers.TemplatesSetting"
TIME_ZONE = os.environ.get("SCIANNOT_TIME_ZONE") or "UTC"
USE_I18N = False

# Database and files

DATABASES: dict[str, Any] = {
    "default": {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": HOME / "sciannot.sqlite3",
        "CONN_MAX_AGE": None,
        "OPTIONS": {
            # A deferred transaction that starts to write fails at once, instead of waiting for the lock.
            "transaction_mode": "IMMEDIATE",
            "timeout": 30,
            # Pages of twice the usual size hold a whole document, which speeds up imports and searches.
            "init_command": "PRAGMA page_size=8192; PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
        },
    }
}
if _database_url := os.environ.get("DATABASE_URL"):
    DATABASES["default"] = dj_database_url.parse(_database_url, conn_max_age=600, conn_health_checks=True)
    # Otherwise each request waits two minutes for a machine that is off.
    DATABASES["default"].setdefault("OPTIONS", {}).setdefault("connect_timeout", 10)

BACKUPS_KEPT = int(os.environ.get("SCIANNOT_BACKUPS") or 7)
if BACKUPS_KEPT < 0:
    raise ValueError(f"SCIANNOT_BACKUPS cannot be {BACKUPS_KEPT}")

MEDIA_ROOT = HOME / "files"
if _bucket := os.environ.get("SCIANNOT_S3_BUCKET"):
    # The endpoint and the keys come from boto3's own variables. A larger download goes to disk.
    _s3 = {"bucket_name": _bucket, "max_memory_size": 16 * 2**20}
    STORAGES = global_settings.STORAGES | {
        "default": {"BACKEND": "storages.backends.s3.S3Storage", "OPTIONS": _s3}
    }
FILE_UPLOAD_HANDLERS = [global_settings.FILE_UPLOAD_HANDLERS[0], "sciannot.server.uploads.BoundedUpload"]
DATA_UPLOAD_MAX_MEMORY_SIZE = 16 * 2**20
DATA_UPLOAD_MAX_NUMBER_FILES = 10_000
DATA_UPLOAD_MAX_NUMBER_FIELDS = 10_000
STATIC_URL = "/static/"
STATICFILES_DIRS = [_assets / "static"]
WHITENOISE_USE_FINDERS = True
# File names carry no hash, so browsers must ask whether a script has changed.
WHITENOISE_MAX_AGE = 0

REDIS_URL = os.environ.get("REDIS_URL", "")
# The longest that an automatic training run may take. With 0, none starts.
TRAIN_MINUTES = float(os.environ.get("SCIANNOT_TRAIN_MINUTES") or 10)

# Accounts

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "login"
LOGIN_REDIRECT_URL = "/"

# Lock the account, not the address: a whole lab may share one.
AXES_LOCKOUT_PARAMETERS = ["username"]
SILENCED_SYSTEM_CHECKS = ["axes.W006"]
AXES_FAILURE_LIMIT = 10
AXES_COOLOFF_TIME = timedelta(minutes=5)
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_RESET_ON_SUCCESS = True
AXES_DISABLE_ACCESS_LOG = True
AXES_LOCKOUT_TEMPLATE = "accounts/locked.html"

# Security

PUBLIC_URL = os.environ.get("SCIANNOT_URL", "").rstrip("/")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *os.environ.get("SCIANNOT_ALLOWED_HOSTS", "").split()]
if PUBLIC_URL:
    ALLOWED_HOSTS.append(urlsplit(PUBLIC_URL).hostname or "")
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
if PUBLIC_URL.startswith("https://"):
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_REDIRECT_EXEMPT = ["^healthz$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
# Cookies ignore ports, so the default name would collide with any other Django site on localhost.
SESSION_COOKIE_NAME = "sciannot_session"
SECURE_CSP = {
    "default-src": [CSP.SELF],
    "img-src": [CSP.SELF, "data:"],
    "object-src": [CSP.NONE],
    "base-uri": [CSP.NONE],
    "form-action": [CSP.SELF],
    "frame-ancestors": [CSP.NONE],
}

# API

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "sciannot.accounts.authentication.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "sciannot.openapi.Described",
    "EXCEPTION_HANDLER": "sciannot.api.handle_exception",
    "TEST_REQUEST_DEFAULT_FORMAT": "json",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "SciAnnot",
    "VERSION": "1",
    "OAS_VERSION": "3.1.0",
    "POSTPROCESSING_HOOKS": ["sciannot.openapi.add_components"],
    "SERVE_INCLUDE_SCHEMA": False,
    "SERVE_PERMISSIONS": ["rest_framework.permissions.IsAuthenticated"],
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"line": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "line"}},
    "root": {"handlers": ["stderr"], "level": os.environ.get("SCIANNOT_LOG_LEVEL") or "WARNING"},
    # A refused request is the client's business, and neither a few waiting ones nor "not ready" are news.
    "loggers": {
        "django.request": {
            "level": "ERROR",
            "filters": [lambda record: getattr(record, "status_code", None) != 503],
        },
        "waitress.queue": {"level": "ERROR"},
    },
}
