import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

ONE_MORE = (
    "INSERT INTO corpus_census (project_id, state, documents) VALUES (new.project_id, new.state, 1)"
    " ON CONFLICT (project_id, state) DO UPDATE SET documents = corpus_census.documents + 1;"
)
ONE_FEWER = (
    "UPDATE corpus_census SET documents = documents - 1 WHERE project_id = old.project_id AND state = old.state;"
)
# SQLite drops these triggers whenever a migration rebuilds corpus_document.
CENSUS = {
    "corpus_census_added": ("INSERT", ONE_MORE),
    "corpus_census_moved": ("UPDATE OF state", ONE_FEWER + ONE_MORE),
    "corpus_census_removed": ("DELETE", ONE_FEWER),
}


def add_census_triggers(apps, editor):
    for name, (event, action) in CENSUS.items():
        trigger = f"CREATE TRIGGER {name} AFTER {event} ON corpus_document FOR EACH ROW"
        if editor.connection.vendor == "sqlite":
            editor.execute(f"{trigger} BEGIN {action} END")
        else:
            body = f"$$ BEGIN {action} RETURN NULL; END $$ LANGUAGE plpgsql"
            editor.execute(f"CREATE OR REPLACE FUNCTION {name}() RETURNS trigger AS {body}")
            editor.execute(f"{trigger} EXECUTE FUNCTION {name}()")


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('projects', '0001_initial'),
        ('schemas', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Document',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('doc_id', models.CharField(max_length=500)),
                ('text_hash', models.CharField(max_length=32)),
                ('n_tokens', models.PositiveSmallIntegerField()),
                ('year', models.IntegerField(null=True)),
                ('state', models.CharField(choices=[('queued', 'In the queue'), ('annotating', 'Being annotated'), ('submitted', 'Awaiting inspection'), ('inspecting', 'Being inspected'), ('returned', 'Returned'), ('adjudicating', 'With the directors'), ('pilot', 'In a pilot round'), ('accepted', 'Accepted'), ('set_aside', 'Set aside'), ('training', 'For training only'), ('staged', 'Being imported')], default='queued', max_length=12)),
                ('split', models.CharField(choices=[('train', 'Train'), ('dev', 'Dev'), ('test', 'Test')], default='', max_length=5)),
                ('quota', models.PositiveSmallIntegerField(default=0)),
                ('priority', models.FloatField(default=0)),
                ('gold', models.BooleanField(default=False)),
                ('inspected', models.BooleanField(default=False)),
                ('accepted_at', models.DateTimeField(null=True)),
                ('note', models.TextField(default='')),
                ('title', models.TextField(default='')),
                ('packed', models.BinaryField()),
                ('annotator', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('project', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='documents', to='projects.project')),
            ],
        ),
        migrations.CreateModel(
            name='Revision',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('packed', models.BinaryField()),
                ('kind', models.CharField(choices=[('import', 'Imported'), ('draft', 'Unfinished draft'), ('submission', 'Submitted'), ('correction', 'Corrected in inspection'), ('adjudication', 'Settled'), ('restoration', 'Restored'), ('schema_change', 'Carried to a new schema')], max_length=14)),
                ('origins', models.JSONField(default=dict)),
                ('author', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('document', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='revisions', to='corpus.document')),
                ('schema', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='schemas.schemaversion')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.AddField(
            model_name='document',
            name='accepted',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='corpus.revision'),
        ),
        migrations.AddField(
            model_name='document',
            name='start',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='corpus.revision'),
        ),
        migrations.CreateModel(
            name='Source',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=500)),
                ('training_only', models.BooleanField(default=False)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='sources', to='projects.project')),
            ],
        ),
        migrations.AddField(
            model_name='document',
            name='source',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='documents', to='corpus.source'),
        ),
        migrations.CreateModel(
            name='Suggestion',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('packed', models.BinaryField()),
                ('model', models.PositiveIntegerField(null=True)),
                ('document', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='suggestions', to='corpus.document')),
                ('schema', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='schemas.schemaversion')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.AddField(
            model_name='revision',
            name='suggestion',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='corpus.suggestion'),
        ),
        migrations.AddField(
            model_name='document',
            name='suggestion',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='corpus.suggestion'),
        ),
        migrations.CreateModel(
            name='Census',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('state', models.CharField(choices=[('queued', 'In the queue'), ('annotating', 'Being annotated'), ('submitted', 'Awaiting inspection'), ('inspecting', 'Being inspected'), ('returned', 'Returned'), ('adjudicating', 'With the directors'), ('pilot', 'In a pilot round'), ('accepted', 'Accepted'), ('set_aside', 'Set aside'), ('training', 'For training only'), ('staged', 'Being imported')], max_length=12)),
                ('documents', models.BigIntegerField()),
                ('project', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='projects.project')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('project', 'state'), name='one_census_per_state')],
            },
        ),
        migrations.AddIndex(
            model_name='document',
            index=models.Index(fields=['project', 'id', 'state', 'split', 'year'], name='document_list'),
        ),
        migrations.AddIndex(
            model_name='document',
            index=models.Index(fields=['project', 'state', '-priority', 'id'], name='document_queue'),
        ),
        migrations.AddIndex(
            model_name='document',
            index=models.Index(fields=['project', 'state', 'gold', 'accepted_at', 'inspected', 'annotator'], name='document_progress'),
        ),
        migrations.AddIndex(
            model_name='document',
            index=models.Index(fields=['project', 'text_hash', 'split', 'gold'], name='document_text'),
        ),
        migrations.AddConstraint(
            model_name='document',
            constraint=models.UniqueConstraint(fields=('project', 'doc_id'), name='one_document_per_id'),
        ),
        migrations.RunPython(add_census_triggers, migrations.RunPython.noop),
    ]
