from celery import Celery

from reviewer.jobs import outbox, tasks

app = Celery("claimdesk")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.set_default()  # The web server's other threads publish too.

outbox.job_committed.connect(tasks.publish)
