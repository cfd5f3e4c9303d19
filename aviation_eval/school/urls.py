from django.contrib.auth import views as auth
from django.urls import path, reverse_lazy
from django.utils.translation import gettext_lazy as _
from rest_framework.routers import SimpleRouter

from .api import StudentViewSet
from .views import accounts, setup, students

api = SimpleRouter()
api.register("students", StudentViewSet)

sign_in = auth.LoginView.as_view(template_name="school/sign_in.html")
change_password = auth.PasswordChangeView.as_view(
    template_name="form.html", success_url=reverse_lazy("home"), title=_("Change password")
)
set_password = auth.PasswordResetConfirmView.as_view(
    template_name="school/set_password.html",
    post_reset_login=True,
    post_reset_login_backend="django.contrib.auth.backends.ModelBackend",
    success_url=reverse_lazy("home"),
    title=_("Choose a password"),
)

urlpatterns = [
    path("first-admin/<str:key>/", accounts.first_admin, name="first-admin"),
    path("sign-in/", sign_in, name="sign-in"),
    path("sign-out/", auth.LogoutView.as_view(), name="sign-out"),
    path("password/<uidb64>/<token>/", set_password, name="set-password"),
    path("account/", accounts.account, name="account"),
    path("account/password/", change_password, name="change-password"),
    path("students/", students.student_list, name="students"),
    path("students/new/", students.add_student, name="add-student"),
    path("students/cover/", students.cover, name="cover"),
    path("students/<int:pk>/edit/", students.edit_student, name="edit-student"),
    path("students/<int:pk>/erase/", students.erase, name="erase-student"),
    path("setup/", setup.setup, name="setup"),
    path("setup/users/", accounts.users, name="users"),
    path("setup/users/new/", accounts.edit_user, name="add-user"),
    path("setup/users/<int:pk>/", accounts.edit_user, name="user"),
    path("setup/users/<int:pk>/password/", accounts.reset_link, name="reset-link"),
    path("setup/cohorts/", setup.cohorts, name="cohorts"),
    path("setup/cohorts/new/", setup.edit_cohort, name="add-cohort"),
    path("setup/cohorts/<int:pk>/", setup.edit_cohort, name="cohort"),
    path("setup/load/", setup.load_table, name="load-table"),
    path("setup/audit/", setup.audit, name="audit"),
]
