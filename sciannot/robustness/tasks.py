from sciannot.jobs.registry import job_kind
from sciannot.robustness.reports import KIND, make_report

register = job_kind(
    KIND, title="Robustness report", report_template="robustness/done.html", lane="bulk", withheld=True
)
register(make_report)
