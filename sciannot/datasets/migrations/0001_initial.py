import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

# SQLite drops these triggers whenever a migration rebuilds datasets_fulltext.
WORD_INDEX = {
    "sqlite": [
        "CREATE VIRTUAL TABLE datasets_wordindex USING fts5(words, content=datasets_fulltext,"
        " content_rowid=document_id, tokenize=ascii, detail=none, columnsize=0)",
        "CREATE TRIGGER datasets_words_added AFTER INSERT ON datasets_fulltext BEGIN"
        " INSERT INTO datasets_wordindex(rowid, words) VALUES (new.document_id, new.words); END",
        "CREATE TRIGGER datasets_words_removed AFTER DELETE ON datasets_fulltext BEGIN"
        " INSERT INTO datasets_wordindex(datasets_wordindex, rowid, words)"
        " VALUES ('delete', old.document_id, old.words); END",
    ],
    "postgresql": [
        "ALTER TABLE datasets_fulltext ADD vector tsvector"
        " GENERATED ALWAYS AS (strip(to_tsvector('simple', left(words, 200000)))) STORED",
        "CREATE INDEX datasets_wordindex ON datasets_fulltext USING gin (vector)",
    ],
}


def add_word_index(apps, editor):
    for statement in WORD_INDEX[editor.connection.vendor]:
        editor.execute(statement)


def drop_word_index(apps, editor):
    if editor.connection.vendor == "sqlite":
        editor.execute("DROP TABLE datasets_wordindex")


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('corpus', '0001_initial'),
        ('jobs', '0001_initial'),
        ('projects', '0001_initial'),
        ('schemas', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='FullText',
            fields=[
                ('document', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='+', serialize=False, to='corpus.document')),
                ('words', models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name='Entry',
            fields=[
                ('document', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='+', serialize=False, to='corpus.document')),
                ('sentences', models.PositiveIntegerField()),
                ('tokens', models.PositiveIntegerField()),
                ('covered', models.PositiveIntegerField()),
                ('kinds', models.BinaryField()),
                ('hashes', models.BinaryField()),
                ('phrases', models.TextField()),
                ('annotator', models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('revision', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='corpus.revision')),
            ],
        ),
        migrations.CreateModel(
            name='Label',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('names', models.TextField()),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='projects.project')),
                ('schema', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='schemas.schemaversion')),
            ],
        ),
        migrations.CreateModel(
            name='Upload',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('files', models.JSONField()),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='uploads', to='projects.project')),
            ],
        ),
        migrations.CreateModel(
            name='Release',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=50)),
                ('licence', models.CharField(max_length=200)),
                ('documents', models.PositiveIntegerField()),
                ('events', models.PositiveBigIntegerField()),
                ('archive', models.CharField(max_length=300)),
                ('size', models.PositiveBigIntegerField()),
                ('sha256', models.CharField(max_length=64)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('job', models.OneToOneField(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='jobs.job')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='releases', to='projects.project')),
            ],
            options={
                'ordering': ['-id'],
                'constraints': [models.UniqueConstraint(fields=('project', 'name'), name='one_release_per_name')],
            },
        ),
        migrations.RunPython(add_word_index, drop_word_index),
    ]
