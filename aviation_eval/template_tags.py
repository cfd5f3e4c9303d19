"""Filters that every template can use."""

import json
from datetime import date, datetime

from django import forms, template
from django.utils.safestring import SafeString

register = template.Library()


@register.filter
def control(field: forms.BoundField) -> SafeString:
    """A form field's widget, styled."""
    widget = field.field.widget
    style = "form-select" if isinstance(widget, forms.Select) else "form-control"
    if isinstance(widget, forms.CheckboxInput | forms.RadioSelect | forms.CheckboxSelectMultiple):
        style = "choices"
    return field.as_widget(attrs={"class": f"{style} is-invalid" if field.errors else style})


@register.filter
def percent(share: float | None) -> str:
    return "–" if share is None else f"{share:.0%}"


@register.filter
def day(value: date) -> str:
    """ISO dates everywhere: they read the same in every country."""
    return value.isoformat()


@register.filter(expects_localtime=True)
def moment(value: datetime) -> str:
    return value.strftime("%Y-%m-%d %H:%M %Z")


@register.filter
def outline(value: object) -> str:
    if isinstance(value, str):
        return value
    return "–" if value is None else json.dumps(value, indent=1, ensure_ascii=False)
