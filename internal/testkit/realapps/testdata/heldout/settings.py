import os

SECRET_KEY = "for-tests-on-loopback"
ALLOWED_HOSTS = ["127.0.0.1", "localhost"]
ROOT_URLCONF = "urls"
INSTALLED_APPS = ["wagtail." + app for app in "contrib.redirects sites users snippets documents images search admin".split()]
INSTALLED_APPS += ["wagtail", "pages", "taggit"] + ["django.contrib." + app for app in "auth contenttypes sessions messages staticfiles".split()]
MIDDLEWARE = ["django." + name + "Middleware" for name in [
    "contrib.sessions.middleware.Session", "middleware.common.Common", "middleware.csrf.CsrfView",
    "contrib.auth.middleware.Authentication", "contrib.messages.middleware.Message",
]]
TEMPLATES = [{"BACKEND": "django.template.backends.django.DjangoTemplates", "APP_DIRS": True, "OPTIONS": {"context_processors": [
    "django.template.context_processors.request", "django.contrib.auth.context_processors.auth",
]}}]
DATA = os.environ["DATA"]
DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA + "/db.sqlite3", "OPTIONS": {"transaction_mode": "IMMEDIATE"}}}
DEFAULT_AUTO_FIELD = "django.db.models.AutoField"
STATIC_URL, MEDIA_URL, MEDIA_ROOT = "/static/", "/media/", DATA + "/media"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
WAGTAIL_SITE_NAME, WAGTAILADMIN_BASE_URL = "Garden club", "http://127.0.0.1"
DATA_UPLOAD_MAX_NUMBER_FIELDS = 10000

# Nothing calls another host.
WAGTAIL_ENABLE_UPDATE_CHECK, WAGTAIL_GRAVATAR_PROVIDER_URL = False, None
EMAIL_BACKEND = "django.core.mail.backends.dummy.EmailBackend"
