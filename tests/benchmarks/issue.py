"""Times the publishing of an issue of 300 new poems, each by a new poet, against one of 30.

It counts the process's CPU time, which other work on the machine hardly changes.
"""

import os
import time

import django


def seconds_to_publish(count):
    from poems.actions.import_poem import import_poem
    from poems.formats.imported import ImportedPoem
    from poems.models import PoemPage
    from tests.magazine import make_issue, publish

    names = [f"{number} of {count}" for number in range(count)]
    poems = [
        import_poem(ImportedPoem(name, f"Poet {name}", f"Rain, {name}"), False) for name in names
    ]
    issue, before = make_issue(poems, f"Issue of {count}"), PoemPage.objects.live().count()
    started = time.process_time()
    publish(issue)
    seconds = time.process_time() - started
    assert PoemPage.objects.live().count() == before + count
    return seconds


def main():
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    from poems.actions.set_up_site import set_up_site

    set_up_site(print)
    _, small, large = map(seconds_to_publish, (3, 30, 300))
    print(f"30 poems: {small:.1f} s; 300 poems: {large:.1f} s; ratio {large / small:.1f}")


if __name__ == "__main__":
    main()
