import django.db.models.deletion
import sciannot.projects.models
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('schemas', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Project',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('slug', models.SlugField(unique=True)),
                ('name', models.CharField(max_length=200)),
                ('archived', models.BooleanField(default=False)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('inspection_rate', models.PositiveSmallIntegerField(default=100)),
                ('return_threshold', models.PositiveSmallIntegerField(default=2)),
                ('double_share', models.PositiveSmallIntegerField(default=0)),
                ('check_rate', models.PositiveSmallIntegerField(default=0)),
                ('shared_queue', models.BooleanField(default=True)),
                ('claim_hours', models.PositiveSmallIntegerField(default=72)),
                ('qualification_required', models.BooleanField(default=False)),
                ('qualification_size', models.PositiveSmallIntegerField(default=25)),
                ('coaching_size', models.PositiveSmallIntegerField(default=12)),
                ('pass_mark', models.PositiveSmallIntegerField(default=70)),
                ('currency', models.CharField(default='EUR', max_length=10)),
                ('seed', models.PositiveIntegerField(default=sciannot.projects.models._new_seed)),
                ('draws', models.JSONField(default=dict)),
                ('guidelines', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='schemas.guidelines')),
                ('schema', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='schemas.schemaversion')),
            ],
        ),
        migrations.CreateModel(
            name='Invitation',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('director', models.BooleanField(default=False)),
                ('inspector', models.BooleanField(default=False)),
                ('annotator', models.BooleanField(default=False)),
                ('digest', models.CharField(max_length=64, unique=True)),
                ('note', models.CharField(max_length=200)),
                ('expires_at', models.DateTimeField()),
                ('created_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='invitations', to='projects.project')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='AuditEntry',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('action', models.CharField(max_length=40)),
                ('document_id', models.BigIntegerField(db_index=True, null=True)),
                ('detail', models.TextField(default='')),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('actor', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='audit', to='projects.project')),
            ],
        ),
        migrations.CreateModel(
            name='Member',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('director', models.BooleanField(default=False)),
                ('inspector', models.BooleanField(default=False)),
                ('annotator', models.BooleanField(default=False)),
                ('standing', models.CharField(choices=[('candidate', 'Candidate'), ('coaching', 'Coaching'), ('qualified', 'Qualified'), ('declined', 'Declined')], default='candidate', max_length=10)),
                ('coaching_quota', models.PositiveIntegerField(default=0)),
                ('inspection_rate', models.PositiveSmallIntegerField(null=True)),
                ('return_threshold', models.PositiveSmallIntegerField(null=True)),
                ('user', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='memberships', to=settings.AUTH_USER_MODEL)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='members', to='projects.project')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('project', 'user'), name='one_membership')],
            },
        ),
    ]
