from poems.formats.files import Intake


def intake_of(name, data, **options):
    intake = Intake(**options)
    intake.add(name, data.encode() if isinstance(data, str) else data)
    return intake


def poems_in(name, data, **options):
    intake = intake_of(name, data, **options)
    assert intake.problems == []
    return [poem for _, poem in intake.poems]


def problem_with(name, data):
    intake = intake_of(name, data)
    (problem,) = intake.problems
    assert problem.startswith(name)
    assert intake.poems == []
    return problem
