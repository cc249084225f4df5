from django.apps import AppConfig


class AssistConfig(AppConfig):
    name = "sciannot.assist"

    def ready(self) -> None:
        from sciannot.assist.models import active_version, suggesting_version
        from sciannot.workflow import hooks

        hooks.completions_ready = lambda project: suggesting_version(project) is not None
        hooks.rates_submissions = lambda project: active_version(project) is not None
