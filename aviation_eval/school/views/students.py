"""Listing, adding, editing, covering and erasing students."""

from django.contrib import messages
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from aviation_eval.web import bound, cleaned, page_of

from .. import forms, students
from ..access import SignedInRequest, admins_only, staff_only
from ..models import Action, Student
from .editing import edit_page, form_page


@staff_only
def student_list(request: SignedInRequest) -> HttpResponse:
    query = cleaned(forms.SearchForm(request.GET))["q"]
    rows = Student.objects.visible_to(request.user).select_related("cohort")
    rows = rows.filter(Q(name__icontains=query) | Q(number__icontains=query))
    page = page_of(request, rows.order_by("status", "number"))
    return render(request, "school/students.html", {"page": page, "query": query})


@staff_only
def add_student(request: SignedInRequest) -> HttpResponse:
    kind = forms.AssignedStudentForm if request.user.is_admin else forms.NewStudentForm
    return form_page(
        request,
        bound(kind, request),
        lambda form: redirect(students.create_student(request.user, **form.cleaned_data)),
        _("Add a student"),
    )


@admins_only
def edit_student(request: SignedInRequest, pk: int) -> HttpResponse:
    student = get_object_or_404(Student, pk=pk)
    return edit_page(
        request,
        forms.StudentForm,
        student,
        str(student),
        student.get_absolute_url(),
        Action.STUDENT,
        template="school/edit_student.html",
    )


@staff_only
def cover(request: SignedInRequest) -> HttpResponse:
    return form_page(
        request,
        bound(forms.CoverForm, request),
        lambda form: redirect(students.cover(request.user, **form.cleaned_data)),
        _("Cover a student"),
        intro=_("You get access for seven days. Your name and the reason go in the audit trail."),
        button=_("Cover"),
    )


@admins_only
def erase(request: SignedInRequest, pk: int) -> HttpResponse:
    student = get_object_or_404(Student, pk=pk)

    def confirm(form: forms.EraseForm) -> HttpResponse:
        students.erase(request.user, student, form.cleaned_data["number"])
        messages.success(request, _("The student is erased."))
        return redirect("students")

    return form_page(
        request,
        bound(forms.EraseForm, request),
        confirm,
        _("Erase %(name)s (%(number)s)") % {"name": student, "number": student.number},
        intro=_(
            "This removes the student, their account, lessons, transcripts and audit trail for "
            "good. To keep the record, set the status to graduated or withdrawn instead."
        ),
        button=_("Erase for good"),
        danger=True,
    )
