from functools import partial

from sciannot.assist import archives, checking, loop, serving, suggesting, training
from sciannot.assist.supervision import clear_workspace
from sciannot.jobs.registry import chore, job_kind

reported = partial(job_kind, report_template="assist/report.html")
long = partial(reported, lane="training", undo=clear_workspace)
short = partial(reported, lane="suggestions", routine=True)

long("train", title="Training")(training.train)
long("cross_check", title="Cross-check")(checking.cross_check)
long("score_on_test", title="Scoring on test", lane="bulk")(training.score_on_test)
long("upload_model", title="Model upload", lane="bulk", undo=training.discard_upload)(training.check_upload)
reported("suggest_chunk", title="Bulk pre-annotation", lane="bulk", exclusive=False)(suggesting.suggest_chunk)
short("suggest", title="Pre-annotation")(suggesting.suggest_head)
short("order", title="Ordering the queue")(suggesting.order_queue)
short("rate", title="Checking new work")(checking.rate_new_work)

chore(seconds=2)(loop.follow_annotators)
chore(seconds=5)(loop.train_where_due)
chore(seconds=20)(loop.follow_acceptances)
chore(seconds=5, queue="model")(serving.keep_warm)
chore(seconds=3600, queue="model")(archives.tidy)
