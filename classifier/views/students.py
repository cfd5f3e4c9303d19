"""One student's progress, and their file for printing."""

from django.db.models import Avg
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from aviation_eval.school.access import SignedInRequest, staff_only
from aviation_eval.school.models import Student

from ..models import Competency, Lesson, Phase
from ..reports import charts, rates
from ..reports.scope import ScopeForm
from ..selectors import students
from ..selectors.record import shown_versions
from .figures import RateRow, evidence_link
from .overview import ON_HOME, listed


@staff_only
def student_page(request: SignedInRequest, pk: int) -> HttpResponse:
    student = get_object_or_404(Student.objects.visible_to(request.user), pk=pk)
    form = ScopeForm(request.user, {"student": pk, "suggested": request.GET.get("suggested")})
    scope = form.scope()
    found, by_phase = rates.competency_rates(scope), rates.phase_rates(scope)
    means = dict(scope.grades().values_list("competency").annotate(Avg("value")))
    competencies = [one for one in Competency.objects.all() if (one.code,) in found]
    phases = Phase.objects.filter(pk__in=[phase for _, phase in by_phase])
    context = {
        "student": student,
        "scope": scope,
        "profile": [
            RateRow(
                x, found[x.code,], evidence_link(form.query, competency=x.code), means.get(x.code)
            )
            for x in competencies
        ],
        "matrix": [
            (phase, [(one, by_phase[one.code, phase.pk]) for one in competencies])
            for phase in phases
        ],
        "trend": charts.grade_trend(scope),
        "recurring": students.recurring_faults(students.earlier_lessons(student)),
        "lessons": listed(student.lessons.current())[:ON_HOME],
    }
    return render(request, "classifier/student.html", context)


def student_file(request: SignedInRequest, pk: int) -> HttpResponse:
    student = get_object_or_404(Student.objects.visible_to(request.user), pk=pk)
    rows = Lesson.objects.visible_to(request.user).current().filter(student=student)
    rows = rows.exclude(signed_at=None, imported=False).order_by("date", "pk")
    lessons = list(rows.select_related("instructor", "item", "comment"))
    versions = shown_versions(lessons, request.user)
    context = {"student": student, "lessons": [(one, versions[one.pk]) for one in lessons]}
    return render(request, "classifier/student_file.html", context)
