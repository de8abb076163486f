"""Delete all that a class wrote, once its time is up. The exercise stays, to be set again."""

from django.utils import timezone

from poems.classroom.models import Review, Student


def expire_answers() -> int:
    """Returns how many students' answers went."""
    students, reviews = (
        kind.objects.filter(exercise__expires_at__lte=timezone.now()) for kind in (Student, Review)
    )
    # This is called often, and looking takes no write lock.
    if reviews.exists():
        reviews.delete()
    return students.delete()[0] if students.exists() else 0
