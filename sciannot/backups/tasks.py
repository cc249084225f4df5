from sciannot.backups.automatic import back_up_daily
from sciannot.jobs.registry import chore

chore(seconds=300)(back_up_daily)
