"""Facts about English words that decide which may be opened and which proposed."""

from collections.abc import Collection

import regex

from scoring.language.words import strip_accents


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


NUMBERS = _words("""
    zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety
    hundred thousand million billion trillion dozen ones hundreds thousands millions billions
    dozens first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth
    twentieth hundredth thousandth once twice thrice twain
""")

PLAIN_FUNCTION_WORDS = _words("""
    a an the this that these those each every either neither some any no none all both few many
    much more most less least several such other others another own same enough
    i me my mine myself we us our ours ourselves ourself you your yours yourself yourselves he him
    his himself she her hers herself it its itself they them their theirs themselves oneself
    who whom whose which what whoever whatever whichever
    someone somebody something anyone anybody anything everyone everybody everything nobody
    nothing
    about above across after against along amid amidst among amongst around as at atop before
    behind below beneath beside besides between beyond but by despite down during except
    for from in inside into like near of off on onto out outside over past per round since through
    throughout till to toward towards under underneath unlike until unto up upon via with within
    without and or nor so yet if unless because although though while whilst whereas whether than
    lest when whenever where wherever why how however here there then now thus hence therefore
    not never ever too very also just only even quite rather else again away already almost
    half back
    am is are was were be been being have has had having do does did doing done can cannot could
    may might must shall should will would ought let
""")
"""Those that may be proposed, for another function word."""

FUNCTION_WORDS = PLAIN_FUNCTION_WORDS | _words("""
    thou thee thy thine thyself ye whoso naught nought aught betwixt ere whence whither wherefore
    whereon wherein whereby whereof whereat thence hither thither therein thereof thereat
    art wert wast hast hath hadst dost doth didst
    canst couldst mayst mayest mightst shalt shouldst wilt wouldst
    o oh ah ha lo alas yes yea nay ay aye o'er e'er ne'er e'en tis twas twere twill twould twixt
    tween neath gainst mid midst mong mongst til em t th s d m n ll re ve tho thro thru
    ain't won't can't shan't wi nae sae frae
    de dat dis dem dey den dah daih wif yo fu ez whut nevah evah ovah hyeah ef
""")

ALSO_CONTENT_WORDS = _words("""
    can may might must will art mine wilt till down back round past inside outside being while
""")
"""Function words that are something else after a determiner: “a dented can”, “the back door”."""

DETERMINERS = _words("a an the my thy his its our your their every")
"""Those that cannot stand for a noun, as “this” does in “this will pass”."""

# Given names, surnames and titles that a dictionary also has as common words.
NAMES = _words("""
    art bill bob carol dawn dean don earl eve frank guy harry iris ivy jack jay jean jenny jimmy
    joe john june lee mark martin mat matt may march august max mike nick pat peter ray rob robin
    ruth sally smith sue tom victor warren god christ morgan rex theodore dalton cinderella lord
""")
TITLES = _words("mr mrs ms miss dr sir saint st aunt uncle")

NEVER_PROPOSED = _words("""
    chink coon coolie cunt dago darkie darky dyke fag faggot gook gypsy honky jap kaffir kike
    mongoloid mulatto mulattoes negress negro negroes
    nigga nigger paki pickaninny raghead redskin retard retarded sambo slut
    spastic spic squaw tranny wetback whore whored whoring wog wop
""")

# Dictionary words that a model usually writes as part of another: don't, haven't, o'er.
FRAGMENTS = _words("don haven ain con pro per sub dis mis pre non est ere ass tit")

# Two-letter entries of word lists are mostly fragments and abbreviations; these are words.
SHORT_WORDS = _words("go ox ax")

_CONTRACTION = regex.compile(r"n't$|'(?:s|d|m|ll|re|ve|st|t)$")
_VOWEL_SOUND = regex.compile(
    r"h(?:eir|onest|onou?r|our)|(?!eu|ewe|onc?e(?!r)|oui)[aeio]"
    r"|u(?!ni(?![mn]|d[ei]|ll|ro)|nanim|[bcfgklrstv][aeiou](?<!upo)|kr)"
)
# Each rule maps spellings of one word to a common form. Two different words may get one form,
# but that costs a menu at most one candidate.
_SPELLINGS = [
    (regex.compile(pattern), common)
    for pattern, common in [
        (r"(?<=..)our", "or"),
        (r"(?<=..)([iy])s(?=e|ing|ation)", r"\1z"),
        (r"(?<=..[bcgt])re$", "er"),
        (r"(?<=.)[ao]e(?=..)|^[ao]e", "e"),
        (r"ence$", "ense"),
        (r"^in(?=[cqt])", "en"),
        (r"ogue$", "og"),
        (r"^grey", "gray"),
        (r"^plough", "plow"),
        (r"^(s?m)oul", r"\1ol"),
        (r"^draught", "draft"),
        (r"^scep", "skep"),
        (r"^cosy", "cozy"),
        (r"^sulph", "sulf"),
        (r"^tyre", "tire"),
        (r"^tyger", "tiger"),
        (r"^luve", "love"),
        (r"(?<=...)wards$", "ward"),
        (r"dgem", "dgm"),
        (r"(?<=..)(?:ie|ey)$", "y"),
        (r"(?<=...)ll", "l"),
    ]
]
_ENDING = regex.compile(r"(?:'s|s'|'d|'st|'n|in'|e?th|e?st|e?s|ed|ing|er|e)$")


def is_function_word(word: str) -> bool:
    bare = _CONTRACTION.sub("", word).strip("'")
    return not FUNCTION_WORDS.isdisjoint([word, bare, word.strip("'")])


def is_number(word: str) -> bool:
    return all(part in NUMBERS for part in word.split("-"))


def begins_with_vowel_sound(word: str) -> bool:
    return bool(_VOWEL_SOUND.match(word))


def common_spelling(word: str) -> str:
    word = strip_accents(word).replace("-", "")
    for pattern, common in _SPELLINGS:
        word = pattern.sub(common, word)
    return word


def with_plurals(words: Collection[str]) -> set[str]:
    """Return `words` and their regular plurals."""
    return {
        *words,
        *(word + "s" for word in words),
        *(word + "es" for word in words if word.endswith(("s", "x", "z", "o", "ch", "sh"))),
        *(word[:-1] + "ies" for word in words if word.endswith("y")),
    }


def guess_stems(word: str) -> set[str]:
    """What `word` might be a form of, judged by its ending: `learn'd`, `fadeth`, `sinne`."""
    stem = _ENDING.sub("", word)
    if stem == word or len(stem) < 2:
        return set()
    stems = {stem, stem + "e"}
    if stem[-1] == stem[-2]:
        stems.add(stem[:-1])
    if stem.endswith("i"):
        stems.add(stem[:-1] + "y")
    return stems
