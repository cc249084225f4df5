import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('corpus', '0001_initial'),
        ('projects', '0001_initial'),
        ('schemas', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Assignment',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('task', models.CharField(choices=[('annotate', 'Annotate'), ('inspect', 'Inspect'), ('adjudicate', 'Adjudicate')], max_length=10)),
                ('purpose', models.CharField(choices=[('official', 'Official'), ('pilot', 'Pilot'), ('qualification', 'Qualification'), ('coaching', 'Coaching'), ('check', 'Check')], default='official', max_length=13)),
                ('state', models.CharField(choices=[('open', 'Open'), ('returned', 'Returned'), ('submitted', 'Submitted'), ('done', 'Done'), ('skipped', 'Skipped'), ('expired', 'Expired'), ('taken_back', 'Taken back')], default='open', max_length=10)),
                ('seat', models.PositiveSmallIntegerField(null=True)),
                ('direct', models.BooleanField(default=False)),
                ('sampled', models.BooleanField(null=True)),
                ('risk', models.FloatField(null=True)),
                ('returns', models.PositiveSmallIntegerField(default=0)),
                ('active_seconds', models.FloatField(default=0)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('touched_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('version', models.PositiveIntegerField(default=0)),
                ('save_id', models.CharField(default='', max_length=100)),
                ('packed', models.BinaryField()),
                ('baseline', models.ForeignKey(null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='corpus.revision')),
                ('document', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='assignments', to='corpus.document')),
                ('project', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='assignments', to='projects.project')),
                ('schema', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='schemas.schemaversion')),
                ('subject', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='inspections', to='workflow.assignment')),
                ('submission', models.ForeignKey(null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='corpus.revision')),
                ('suggestion', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='corpus.suggestion')),
                ('user', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='Case',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('dispute', 'Dispute'), ('question', 'Question'), ('skip', 'Skipped'), ('returned_twice', 'Returned twice'), ('disagreement', 'Annotators disagree'), ('pilot', 'Pilot document'), ('repair', 'Gold to repair'), ('correction', 'Correction')], max_length=14)),
                ('text', models.TextField(default='')),
                ('offsets', models.JSONField(default=list)),
                ('words', models.TextField(default='')),
                ('disputes', models.JSONField(default=list)),
                ('answer', models.TextField(default='')),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('settled_at', models.DateTimeField(null=True)),
                ('assignment', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='cases', to='workflow.assignment')),
                ('document', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='cases', to='corpus.document')),
                ('project', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='cases', to='projects.project')),
                ('raised_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('settled_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('versions', models.ManyToManyField(related_name='+', to='corpus.revision')),
            ],
        ),
        migrations.AddField(
            model_name='assignment',
            name='case',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='adjudications', to='workflow.case'),
        ),
        migrations.CreateModel(
            name='Comparison',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('purpose', models.CharField(choices=[('official', 'Official'), ('pilot', 'Pilot'), ('qualification', 'Qualification'), ('coaching', 'Coaching'), ('check', 'Check')], max_length=13)),
                ('week', models.DateField()),
                ('ti_shared', models.PositiveIntegerField()),
                ('ti_total', models.PositiveIntegerField()),
                ('tc_shared', models.PositiveIntegerField()),
                ('tc_total', models.PositiveIntegerField()),
                ('ai_shared', models.PositiveIntegerField()),
                ('ai_total', models.PositiveIntegerField()),
                ('ac_shared', models.PositiveIntegerField()),
                ('ac_total', models.PositiveIntegerField()),
                ('ec_shared', models.PositiveIntegerField()),
                ('ec_total', models.PositiveIntegerField()),
                ('document', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='corpus.document')),
                ('first', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='comparisons', to='projects.project')),
                ('second', models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='Confusion',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('gold', models.BooleanField()),
                ('level', models.CharField(choices=[('event_type', 'Event types'), ('role', 'Roles'), ('nugget_type', 'Nugget types')], max_length=11)),
                ('first', models.TextField()),
                ('second', models.TextField()),
                ('count', models.PositiveIntegerField()),
                ('comparison', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='confusions', to='workflow.comparison')),
                ('project', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='confusions', to='projects.project')),
            ],
        ),
        migrations.CreateModel(
            name='Rate',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('annotation', 'Annotation'), ('inspection', 'Inspection'), ('adjudication', 'Adjudication'), ('pilot', 'Pilot'), ('qualification', 'Qualification and coaching')], max_length=13)),
                ('unit', models.CharField(choices=[('document', 'Document'), ('hour', 'Hour')], max_length=8)),
                ('amount', models.DecimalField(decimal_places=2, max_digits=12)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='rates', to='projects.project')),
            ],
        ),
        migrations.CreateModel(
            name='Review',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('first_pass', models.BooleanField()),
                ('counted', models.PositiveIntegerField()),
                ('outcome', models.CharField(choices=[('accepted', 'Accepted'), ('returned', 'Returned'), ('scored', 'Scored')], max_length=8)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('reason', models.TextField(default='')),
                ('after', models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='corpus.revision')),
                ('assignment', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='reviews', to='workflow.assignment')),
                ('author', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('before', models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='corpus.revision')),
                ('inspection', models.OneToOneField(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='verdict', to='workflow.assignment')),
                ('project', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='reviews', to='projects.project')),
            ],
        ),
        migrations.CreateModel(
            name='ConflictRecord',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('week', models.DateField()),
                ('kind', models.CharField(max_length=16)),
                ('event_type', models.TextField()),
                ('role', models.TextField(default='')),
                ('was', models.TextField(default='')),
                ('now', models.TextField(default='')),
                ('minor', models.BooleanField()),
                ('key', models.TextField()),
                ('message', models.TextField()),
                ('author', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='conflicts', to='projects.project')),
                ('review', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='conflicts', to='workflow.review')),
            ],
        ),
        migrations.AddField(
            model_name='comparison',
            name='review',
            field=models.OneToOneField(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='comparison', to='workflow.review'),
        ),
        migrations.CreateModel(
            name='Round',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveIntegerField()),
                ('makes_gold', models.BooleanField(default=False)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='rounds', to='projects.project')),
                ('schema', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='schemas.schemaversion')),
            ],
        ),
        migrations.AddField(
            model_name='comparison',
            name='round',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='comparisons', to='workflow.round'),
        ),
        migrations.AddField(
            model_name='assignment',
            name='round',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='assignments', to='workflow.round'),
        ),
        migrations.CreateModel(
            name='Statement',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('start', models.DateField()),
                ('end', models.DateField()),
                ('total', models.DecimalField(decimal_places=2, max_digits=20)),
                ('currency', models.CharField(max_length=10)),
                ('issued_at', models.DateTimeField(auto_now_add=True)),
                ('csv', models.TextField()),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='statements', to='projects.project')),
                ('user', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='Work',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('annotation', 'Annotation'), ('inspection', 'Inspection'), ('adjudication', 'Adjudication'), ('pilot', 'Pilot'), ('qualification', 'Qualification and coaching')], max_length=13)),
                ('documents', models.PositiveSmallIntegerField()),
                ('seconds', models.FloatField()),
                ('day', models.DateField()),
                ('assignment', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='work', to='workflow.assignment')),
                ('project', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='work', to='projects.project')),
                ('statement', models.ForeignKey(null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='work', to='workflow.statement')),
                ('user', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.AddIndex(
            model_name='case',
            index=models.Index(fields=['project', 'settled_at', 'kind'], name='case_inbox'),
        ),
        migrations.AddIndex(
            model_name='confusion',
            index=models.Index(fields=['project', 'level', 'gold', 'first', 'second', 'count', 'comparison'], name='confusion_cell'),
        ),
        migrations.AddConstraint(
            model_name='rate',
            constraint=models.UniqueConstraint(fields=('project', 'kind'), name='one_rate_per_kind'),
        ),
        migrations.AddIndex(
            model_name='review',
            index=models.Index(fields=['project', 'author', 'first_pass', 'outcome', 'counted'], name='review_author'),
        ),
        migrations.AddIndex(
            model_name='review',
            index=models.Index(fields=['project', 'created_at', 'outcome'], name='review_time'),
        ),
        migrations.AddIndex(
            model_name='conflictrecord',
            index=models.Index(fields=['project', 'author', 'kind', 'minor'], name='conflict_author'),
        ),
        migrations.AddIndex(
            model_name='conflictrecord',
            index=models.Index(fields=['project', 'week', 'kind', 'event_type', 'role'], name='conflict_week'),
        ),
        migrations.AddIndex(
            model_name='conflictrecord',
            index=models.Index(fields=['project', 'kind', 'was', 'now'], name='conflict_cell'),
        ),
        migrations.AddConstraint(
            model_name='round',
            constraint=models.UniqueConstraint(fields=('project', 'number'), name='one_round_per_number'),
        ),
        migrations.AddIndex(
            model_name='assignment',
            index=models.Index(fields=['project', 'state', 'task', 'user'], name='assignment_state'),
        ),
        migrations.AddIndex(
            model_name='assignment',
            index=models.Index(fields=['project', 'user', 'task', 'id'], name='assignment_user'),
        ),
        migrations.AddIndex(
            model_name='assignment',
            index=models.Index(fields=['project', 'purpose', 'state', 'user'], name='assignment_purpose'),
        ),
        migrations.AddConstraint(
            model_name='assignment',
            constraint=models.CheckConstraint(condition=models.Q(('seat__lte', 1)), name='at_most_two_seats'),
        ),
        migrations.AddConstraint(
            model_name='assignment',
            constraint=models.UniqueConstraint(fields=('document', 'seat'), name='one_annotator_per_seat'),
        ),
        migrations.AddConstraint(
            model_name='assignment',
            constraint=models.UniqueConstraint(condition=models.Q(('seat__isnull', False)), fields=('document', 'user'), name='one_seat_per_annotator'),
        ),
        migrations.AddConstraint(
            model_name='assignment',
            constraint=models.UniqueConstraint(condition=models.Q(('state', 'open')), fields=('subject',), name='one_open_inspection'),
        ),
        migrations.AddConstraint(
            model_name='assignment',
            constraint=models.UniqueConstraint(condition=models.Q(('state', 'open')), fields=('case',), name='one_open_adjudication'),
        ),
        migrations.AddIndex(
            model_name='work',
            index=models.Index(fields=['project', 'user', 'kind', 'statement', 'day', 'documents', 'seconds'], name='work_ledger'),
        ),
    ]
