from .evidence import Grade, Observation, Prediction, Sign, Source, Status
from .framework import Behaviour, Competency, Course, CourseItem, KeyPoint, Phase
from .imports import Import
from .lessons import Comment, Kind, Lesson, LessonVersion, Outcome, Response

__all__ = [
    "Behaviour",
    "Comment",
    "Competency",
    "Course",
    "CourseItem",
    "Grade",
    "Import",
    "KeyPoint",
    "Kind",
    "Lesson",
    "LessonVersion",
    "Observation",
    "Outcome",
    "Phase",
    "Prediction",
    "Response",
    "Sign",
    "Source",
    "Status",
]
