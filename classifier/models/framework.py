"""What a school assesses and teaches: competencies, behaviours, phases and courses."""

from typing import Self

from django.core.validators import MaxValueValidator, MinValueValidator, RegexValidator
from django.db import models
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

GRADE_RANGE = [MinValueValidator(1), MaxValueValidator(5)]


class Titled(models.Model):
    title_en = models.CharField(_("title in English"), max_length=500)
    title_zh = models.CharField(_("title in Chinese"), max_length=500, blank=True)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.title

    @property
    def title(self) -> str:
        return (get_language() == "zh-hans" and self.title_zh) or self.title_en


class CompetencyQuerySet(models.QuerySet["Competency"]):
    def in_use(self) -> Self:
        return self.filter(pk__in=Behaviour.objects.filter(retired=False).values("competency"))


class Competency(Titled):
    code = models.CharField(primary_key=True, max_length=3)
    number = models.PositiveSmallIntegerField(unique=True)  # ICAO's: OB 4.2 is FPM.2

    objects = CompetencyQuerySet.as_manager()

    class Meta:
        ordering = ["number"]

    def __str__(self) -> str:
        return f"{self.code} {self.title}"


class Behaviour(Titled):
    code = models.CharField(
        _("code"),
        primary_key=True,
        max_length=7,
        validators=[RegexValidator(r"^[A-Z]{3}\.[1-9][0-9]{0,2}\Z", _("Write it like FPM.8."))],
    )
    competency = models.ForeignKey(Competency, models.PROTECT, related_name="behaviours")
    number = models.PositiveSmallIntegerField()
    description = models.TextField(_("description"), blank=True, max_length=2000)
    retired = models.BooleanField(_("retired"), default=False)

    class Meta:
        ordering = ["competency", "number"]

    def __str__(self) -> str:
        return f"{self.code} {self.title}"


class Phase(Titled):
    position = models.PositiveSmallIntegerField(_("position"))

    class Meta:
        ordering = ["position", "pk"]


class KeyPoint(Titled):
    phase = models.ForeignKey(Phase, models.CASCADE, related_name="key_points")
    behaviours = models.ManyToManyField(Behaviour, verbose_name=_("behaviours"))

    class Meta:
        ordering = ["pk"]


class Course(Titled):
    class Meta:
        ordering = ["pk"]


class CourseItem(Titled):
    course = models.ForeignKey(Course, models.PROTECT, related_name="items")
    position = models.PositiveSmallIntegerField(_("position"))
    code = models.CharField(_("code"), max_length=30, unique=True)
    phases = models.ManyToManyField(Phase, blank=True, verbose_name=_("phases"))
    expected_grade = models.PositiveSmallIntegerField(
        _("expected grade"), default=3, validators=GRADE_RANGE
    )

    class Meta:
        ordering = ["course_id", "position", "pk"]

    def __str__(self) -> str:
        return f"{self.code} {self.title}"
