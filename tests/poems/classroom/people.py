"""A teacher and students, through the addresses that their browsers use."""

import csv
import io
import re

from django.test import Client

from poems.classroom.models import Exercise, Student

POEM = "The kettle cools beside the door,\nand *rain* is walking down the hill.\n\nNobody calls."


def rows_in(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


def text_of(reply):
    """Without the CSRF token, whose random letters can spell a word that a test looks for."""
    return re.sub(r'(?<=name="csrfmiddlewaretoken" value=")\w+', "", reply.text)


class Teacher:
    def __init__(self, client):
        self.client = client

    def ask_to_set(self, page, *words, own=None, **fields):
        starts = {word: page.text.index(word) for word in words}
        form = {
            "checksum": page.checksum,
            "kind": "guessing",
            "answering": "menu" if own is not None else "typed",
            "context": "whole",
            "hides_repeats": "on",
            "with_proposals": "on",
            "days": 30,
            "word": list(starts.values()),
            **{f"distractors-{starts[word]}": typed for word, typed in (own or {}).items()},
            **fields,
        }
        return self.client.post(f"/admin/classroom/new/{page.pk}/", form)

    def set(self, page, *words, **fields):
        reply = self.ask_to_set(page, *words, **fields)
        assert reply.status_code == 302, reply.context["form"].errors
        self.address = reply["Location"]
        self.exercise = Exercise.objects.get(code=self.address.split("/")[-2])
        return self

    def press(self, value, *ticked):
        """Returns the refusal, if there is one."""
        return self.client.post(f"{self.address}?live", {"do": value, "guess": ticked}).context[
            "error"
        ]

    def get(self, path=""):
        return self.client.get(self.address + path)

    @property
    def projected(self):
        return text_of(self.get("projector/"))

    def counts(self, *columns):
        rows = rows_in(self.get("counts.csv").content)
        return [tuple(row[name] for name in columns or ("guess", "count")) for row in rows]

    def class_guesses(self, *guesses, field="gap-1"):
        first = self.exercise.students.count()
        pupils = [Pupil(self.exercise, f"pupil {first + at}") for at in range(len(guesses))]
        for pupil, guess in zip(pupils, guesses, strict=True):
            assert pupil.save({field: guess}) == {}
        return pupils


class Pupil:
    def __init__(self, exercise, nickname="Wren"):
        self.client, self.url, self.serial = Client(), exercise.url, 0
        token = re.search(r'name="token" value="(\w+)"', self.client.get(self.url).text)[1]
        reply = self.client.post(self.url, {"nickname": nickname, "token": token})
        assert reply.status_code == 302, reply.context["error"]
        self.pk = Student.objects.get(token=token).pk

    def send(self, answers, serial=None):
        sent = {"student": self.pk, "serial": serial or self.serial + 1, **answers}
        reply = self.client.post(f"{self.url}answers/", sent)
        self.serial += reply.status_code == 200
        return reply

    def save(self, answers):
        """Returns what was refused."""
        return self.send(answers).json()["refused"]

    @property
    def page(self):
        return text_of(self.client.get(self.url))

    @property
    def answers(self):
        return Student.objects.get(pk=self.pk).answers
