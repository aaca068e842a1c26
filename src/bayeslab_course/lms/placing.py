"""Decides which student each owner in a download is, or says why it cannot."""

import re
from collections import Counter
from dataclasses import dataclass, field

from bayeslab_course.common.errors import CourseError
from bayeslab_course.lms.grade_sheets import Row, Sheet
from bayeslab_course.lms.naming import Owner, Upload, moodle_owner
from bayeslab_course.lms.people import Person, safe_name
from bayeslab_course.lms.roster import Roster


@dataclass
class Placing:
    students: dict[Owner, str] = field(default_factory=dict)
    reasons: dict[Owner, str] = field(default_factory=dict)
    added: list[str] = field(default_factory=list)


def place(
    uploads: list[Upload],
    roster: Roster,
    sheet: Sheet | None,
    assigned: list[str],
    earlier: dict[str, str],
) -> Placing:
    """The instructor's word comes first, then an earlier collection's, then keys, then names."""
    owners = list(dict.fromkeys(upload.owner for upload in uploads))
    rows = {sheet.participant(row): person for row, person in sheet.people()} if sheet else {}
    people = {owner: _person(owner, rows, roster) for owner in owners}
    placing = Placing(_assigned(assigned, uploads, roster))
    for owner in owners:
        if earlier.get(owner.key) in roster.people:
            placing.students.setdefault(owner, earlier[owner.key])
    # Namesakes who handed in nothing count too: the one on the roster may be one of them.
    handed_in = {owner.id for owner in owners}
    absent = [person for key, person in rows.items() if key and key not in handed_in]
    open_, settled = (
        [o for o in owners if o not in placing.students],
        set(placing.students.values()),
    )
    matches = roster.match([people[owner] for owner in open_] + absent)
    names = Counter(min(person.spellings(), default="") for person in people.values())
    for owner, student in zip(open_, matches, strict=False):
        person = people[owner]
        if owner.system == "folder":
            found = students_in_label(owner, roster)
            student = min(found) if len(found) == 1 else None
        else:
            found = roster.namesakes(person)
            if student in settled and not roster.by_key(person):
                student = None
        shared = person.name and not person.keys and names[min(person.spellings(), default="")] > 1
        if student:
            placing.students[owner] = student
        elif (found or shared) and (roster.imported or not person.keys):
            placing.reasons[owner] = _ambiguous(owner, found)
        elif roster.imported or not person.label:
            cause = "its name shows no student" if owner.anonymous else "nobody on the roster fits"
            placing.reasons[owner] = f"{cause}; use --assign {_quoted(owner)}"
        else:
            placing.students[owner] = roster.add(person)
            placing.added.append(placing.students[owner])
    for owner, student in placing.students.items():
        if owner.system != "folder":
            known = roster.people[student].keys
            roster.update(student, Person(keys=people[owner].keys | known))
    return placing


def rows_by_student(sheet: Sheet, roster: Roster, earlier: dict[str, str]) -> dict[str, Row]:
    """A sheet's rows, matched as the lesson's download was."""
    rows, others = {}, []
    for row, person in sheet.people():
        owner = moodle_owner(sheet.participant(row), sheet.get(row, "name"))
        if owner.key in earlier:
            rows[earlier[owner.key]] = row
        else:
            others.append((row, person))
    for (row, _), student in zip(others, roster.match([p for _, p in others]), strict=True):
        if student:
            rows.setdefault(student, row)
    return rows


def _person(owner: Owner, rows: dict[str, Person], roster: Roster) -> Person:
    if owner.system == "Moodle" and (listed := rows.get(owner.id)) and listed.label:
        if owner.anonymous or listed.same_name(Person.named(owner.name)):
            return listed
        raise CourseError(
            f"Participant {owner.id} is {owner.name} in the download but {listed.label} in the "
            "sheet. Download both from the same assignment."
        )
    if owner.anonymous:
        return Person(keys={} if owner.system == "folder" else {"id": f"anon-{owner.id}"})
    if owner.system == "Canvas":
        return Person(last=owner.name, keys={"canvas": owner.id})
    if owner.system == "Moodle":
        return Person.named(owner.name)
    if owner.system == "Blackboard":
        parts = owner.name.split("_")  # the title, then the user name
        endings = ("_".join(parts[start:]) for start in range(1, len(parts)))
        fitting = (each for each in endings if each.endswith(owner.id) and roster.keyed(each))
        return Person(keys={"username": next(fitting, owner.id)})
    return (
        Person(keys={"id": owner.id}) if safe_name(owner.id) == owner.id else Person.named(owner.id)
    )


def students_in_label(owner: Owner, roster: Roster) -> set[str]:
    """The students whom a file or folder name could mean: the whole of it, or else a part."""
    if found := roster.keyed(owner.id) or roster.named(owner.id):
        return found
    words = re.split(r"[\s_-]+", owner.id)[:12] if roster.imported else []
    runs = [words[start:end] for end in range(len(words) + 1) for start in range(end)]
    # A short number is more likely a lesson's or a version's than a student's.
    found = {s for word in words if not re.fullmatch(r"\d{,2}", word) for s in roster.keyed(word)}
    return found.union(*(roster.named(" ".join(run)) for run in runs if len(run) > 1))


def _assigned(pairs: list[str], uploads: list[Upload], roster: Roster) -> dict[Owner, str]:
    chosen = {}
    for pair in pairs:
        text, _, student = (part.strip() for part in pair.rpartition("="))
        owners = {upload.owner for upload in uploads if text == upload.owner.id} or {
            upload.owner for upload in uploads if text in upload.entry.name
        }
        if not text or not student or len(owners) != 1:
            raise CourseError(
                f"--assign {pair!r} must be TEXT=STUDENT, where TEXT is part of the file names of "
                "exactly one student. Run without it to see what to give."
            )
        if not roster.imported and not roster.keyed(student):
            roster.add(Person(keys={"id": student}))
        owner = owners.pop()
        chosen[owner] = roster.find(student)
        if owner.system == "Canvas" and not owner.anonymous:
            roster.claim_canvas_id(chosen[owner], owner.id)
        if owner.system == "Moodle" and not (owner.anonymous or roster.people[chosen[owner]].name):
            roster.update(chosen[owner], Person.named(owner.name))
    return chosen


def _ambiguous(owner: Owner, students: set[str]) -> str:
    whom = f" ({', '.join(sorted(students))})" if students else ""
    sheet = "--sheet with the grading worksheet, or " if owner.system == "Moodle" else ""
    return f"the name could mean more than one student{whom}; use {sheet}--assign {_quoted(owner)}"


def _quoted(owner: Owner) -> str:
    # Only what is safe to paste into a shell; any part of the name will do.
    text = max(re.findall(r"[\w .,@-]+", owner.id), key=len, default="TEXT")
    return f'"{text}=STUDENT"'
