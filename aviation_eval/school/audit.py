"""Writing to the audit trail."""

from typing import Any

from django import forms
from django.db import models, transaction

from .models import Action, AuditEntry, Student, User


def describe(value: Any) -> Any:
    """A field's value as the trail keeps it."""
    if isinstance(value, models.QuerySet | list):
        return sorted(map(str, value))
    return str(value) if isinstance(value, models.Model) else value


def _stored_values(row: models.Model, fields: list[str]) -> dict[str, Any]:
    stored = type(row)._default_manager.get(pk=row.pk)
    values = {field: getattr(stored, field) for field in fields}
    return {
        field: describe(value.all() if isinstance(value, models.Manager) else value)
        for field, value in values.items()
    }


@transaction.atomic
def save_form(form: forms.ModelForm, actor: User, action: Action) -> Any:
    fields = list(form.fields)
    before = None if form.instance._state.adding else _stored_values(form.instance, fields)
    row = form.save()
    if (after := _stored_values(row, fields)) != before:
        student = row if isinstance(row, Student) else None
        if isinstance(row, User):
            student = Student.objects.filter(account=row).first()
        AuditEntry.objects.create(
            actor=actor, action=action, student=student, before=before, after=after
        )
    return row
