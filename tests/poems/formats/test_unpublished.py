"""What a site did not show comes in as a draft that says why, or does not come in."""

import pytest

from tests.book_files import post, wordpress_export
from tests.poems.formats.reading import intake_of, left_out, poems_in, zipped


def meta(key, value):
    return f"<wp:postmeta><wp:meta_key>{key}</wp:meta_key><wp:meta_value>{value}</wp:meta_value></wp:postmeta>"


def assert_draft(poem, why):
    assert poem.post.is_draft is bool(why)
    assert why in poem.post.why_draft


@pytest.mark.parametrize(
    ("fields", "why"),
    [
        *(({"post_type": each}, "") for each in ("post", "page", "poem", "Poetry", "cpt_poems")),
        *(({"status": each}, each) for each in ("draft", "private", "pending", "future", "pitch")),
        ({"status": ""}, "status"),
        ({"post_password": "x"}, "password"),
        ({"post_date": "2999-01-01 00:00:00"}, "future"),
        ({"post_date": "9999-01-01 00:00:00"}, "future"),
        ({"more": meta("_members_access_role", "subscriber")}, "members"),
        ({"more": meta("_jetpack_newsletter_access", "paid_subscribers")}, "members"),
        ({"more": meta("_jetpack_newsletter_access", "everybody")}, ""),
    ],
)
def test_a_wordpress_post(fields, why):
    (poem,) = poems_in("a.xml", wordpress_export(post(1, "Ash", "grey\nbark", **fields)))
    assert_draft(poem, why)


def test_a_post_in_the_bin_is_left_out():
    items = post(1, "Ash", "grey\nbark"), post(2, "Elm", "tall", status="trash")
    intake = intake_of("a.xml", wordpress_export(*items))
    assert (len(intake.pieces), left_out(intake)) == (1, {"Posts in the bin": ["Elm\ntall"]})


@pytest.mark.parametrize(
    "kind", ["feedback", "flamingo_inbound", "shop_order", "wpcf7_contact_form"]
)
def test_a_message_or_an_order_is_listed_without_its_words(kind):
    note = "<wp:comment><wp:comment_content>Sent to Mill Lane</wp:comment_content></wp:comment>"
    record = post(2, "jo@mail.example", "Mill Lane", more=note, post_type=kind)
    intake = intake_of("a.xml", wordpress_export(post(1, "Ash", "grey\nbark"), record))
    assert [each.title for _, each in intake.pieces] == ["Ash"]
    assert left_out(intake) == {"Messages, orders and other records": [f"{kind} 2"]}


@pytest.mark.parametrize("kind", ["work", "poem_submission", "sent_poems", "product"])
def test_an_unknown_type_of_post_is_set_aside(kind):
    intake = intake_of("a.xml", wordpress_export(post(1, "Ash", "grey\nbark", post_type=kind)))
    assert (len(intake.pieces), intake.poems) == (1, [])


def ash(files, path, own=""):
    page = f"---\ntitle: Ash\n{own}\n---\ngrey\nbark\n"
    (poem,) = (e for e in poems_in("site.zip", zipped(files | {path: page})) if e.title == "Ash")
    return poem


POST, SHOWN = "_posts/2020-02-02-ash.md", "collections: {poems: {output: true}}"
HIDE = "values: {published: false}"
JEKYLL = [
    ("", POST, "", ""),
    ("", f"verse/{POST}", "", ""),
    ("", "_posts/2020/2020-2-2-ash.md", "", ""),
    ("", POST, "published: no", "published"),
    ("", POST, "published:", "published"),
    ("", POST, "date: 3000-01-01", "future"),
    ("", POST, "password: x", "password"),
    ("", "_posts/2999-01-01-ash.md", "", "future"),
    ("", "_posts/ash.md", "date: 2020-02-02", "no date"),
    ("", "_drafts/ash.md", "", "_drafts"),
    ("", f"_old/{POST}", "", "_old"),
    ("", "_poems/ash.md", "", "_poems"),
    ("", "verse/_ash.md", "", "_ash.md"),
    ("", "#old/ash.md", "", "#old"),
    ("include: [_pages]", "_pages/ash.md", "", ""),
    ("collections: [poems]", "_poems/ash.md", "", "output"),
    ("collections: {poems: {output: false}}", "_poems/ash.md", "", "output"),
    (SHOWN, "_poems/ash.md", "", ""),
    (SHOWN, "_poems/2020/ash.md", "", ""),
    (SHOWN, "_poems/_drafts/ash.md", "", "_drafts"),
    (SHOWN, "_poems/_ash.md", "", "_ash.md"),
    (SHOWN, "old/_poems/ash.md", "", "_poems"),
    (f"{SHOWN}\ncollections_dir: all", "all/_poems/ash.md", "", ""),
    (f"{SHOWN}\ncollections_dir: all", "_poems/ash.md", "", "_poems"),
    ("collections_dir: all", f"all/{POST}", "", ""),
    ("collections_dir: all", POST, "", "_posts"),
    ("source: src", f"src/{POST}", "", ""),
    ("source: _src", f"_src/{POST}", "", ""),
    ("source: src", "notes/ash.md", "", "source"),
    ("exclude: [wip/]", "wip/ash.md", "", "exclude"),
    ("exclude: [wip/]", "wiped/ash.md", "", ""),
    ("exclude: [wip]", "wiped/ash.md", "", "exclude"),
    ("exclude: ['*-ash.md']", POST, "", "exclude"),
    (f"defaults: [{{scope: {{path: '*/wip'}}, {HIDE}}}]", "a/wip/b.md", "", "published"),
    (f"defaults: [{{scope: {{type: posts}}, {HIDE}}}]", POST, "published: true", ""),
    (f"defaults: [{{scope: {{type: posts}}, {HIDE}}}, {{scope: {{path: ''}}, values: {{published: true}}}}]", POST, "", "published"),
    (f"include: [_more]\ndefaults: [{{scope: {{type: pages}}, {HIDE}}}]", "_more/ash.md", "", "published"),
    (f"collections_dir: all\ndefaults: [{{scope: {{path: _posts}}, {HIDE}}}]", f"all/{POST}", "", "published"),
]  # fmt: skip


@pytest.mark.parametrize(("config", "path", "own", "why"), JEKYLL)
def test_a_jekyll_page(config, path, own, why):
    assert_draft(ash({"_config.yml": config}, path, own), why)


def section(fields):
    return {"content/wip/_index.md": f"---\n{fields}\n---\n"}


def mount(more):
    return {"hugo.yaml": f"module: {{mounts: [{{target: content, {more}}}]}}"}


PAGE, BUNDLE = "content/wip/2020/Ash.md", "---\ntitle: Elm\n---\ntall"
HUGO = [
    ({}, PAGE, "publishDate: 2021-01-01\nexpiryDate: 2999-01-01", ""),
    ({}, PAGE, "draft: 1", "draft"),
    ({}, PAGE, "date: 2999-01-01", "future"),
    ({}, PAGE, "date: 2020-01-01\npublishDate: 2999-01-01", "future"),
    ({}, PAGE, "pubdate: 9999-01-01", "future"),
    ({}, PAGE, "expiryDate: 2021-01-01", "expired"),
    ({}, PAGE, "build: {render: never}", "render"),
    ({}, PAGE, "_build: {render: link}", "render"),
    ({}, PAGE, "build: {list: never}", ""),
    ({}, "content/ash/index.md", "headless: true", "headless"),
    ({}, "content/#ash.md", "", "ignore"),
    ({"content/wip/index.md": BUNDLE}, PAGE, "", "bundle"),
    ({"content/wip/index.fr.md": BUNDLE}, "content/wip/ash/index.md", "", "bundle"),
    ({"content/wip/index.fr.md": BUNDLE}, "content/wip/index.md", "", ""),
    (section("draft: true"), PAGE, "", "section"),
    (section("build: {render: never}"), PAGE, "", ""),
    (section("cascade: {draft: true}"), PAGE, "", "draft"),
    (section("cascade: {draft: true}"), PAGE, "draft: false", ""),
    (section("cascade: {expiryDate: 2021-01-01}"), PAGE, "", "expired"),
    (section("cascade: {build: {render: never}}"), PAGE, "", "render"),
    (section("cascade: [{draft: true, _target: {path: '{/wip,/x}/**', kind: page}}]"), PAGE, "", "draft"),
    (section("cascade: [{draft: true, target: {path: '/other/**'}}]"), PAGE, "", ""),
    (section("cascade: [{draft: false, target: {environment: development}}, {draft: true}]"), PAGE, "", "draft"),
    ({"hugo.yaml": "cascade: {draft: true}"}, PAGE, "", "draft"),
    ({"config/production/hugo.yaml": "cascade: {draft: true}"}, PAGE, "", "draft"),
    ({"config/_default/hugo.yaml": "ignoreFiles: [wip]"}, PAGE, "", "ignore"),
    ({"hugo.yaml": "ignoreFiles: ['wip$']"}, PAGE, "", "ignore"),
    ({"hugo.yaml": "ignoreFiles: ['^/home/jo/site/content/wip/']"}, PAGE, "", "ignore"),
    ({"hugo.yaml": "ignoreFiles: ['(']"}, PAGE, "", "ignore"),
    ({"hugo.yaml": r"ignoreFiles: ['\.Rmd$']"}, PAGE, "", ""),
    ({"hugo.yaml": "disableKinds: [page]"}, PAGE, "", "disable"),
    ({"hugo.yaml": "disableLanguages: [fr]\nlanguages: {en: {weight: 1}, fr: {weight: 2}}"}, "content/ash.fr.md", "", "disable"),
    ({"config/_default/languages.yaml": "{en: {contentDir: content/en}, fr: {contentDir: content/fr, disabled: true}}"}, "content/fr/ash.md", "", "folders"),
    ({"config/_default/languages.yaml": "{en: {contentDir: content/en}, fr: {contentDir: content/fr, disabled: true}}"}, "content/en/ash.md", "", ""),
    ({"hugo.yaml": "contentDir: content/live"}, PAGE, "", "folders"),
    (mount("source: content"), PAGE, "", ""),
    (mount("source: content/live"), PAGE, "", "folders"),
    (mount("source: content, excludeFiles: 'wip/**'"), PAGE, "", "folders"),
    (mount("source: content, excludeFiles: 'old/**'"), PAGE, "", ""),
    (mount("source: content, includeFiles: '/live/**'"), PAGE, "", "folders"),
    (mount("source: content, files: ['! wip/**']"), PAGE, "", "folders"),
    ({"hugo.yaml": "frontmatter: {expiryDate: [until]}"}, PAGE, "until: 2021-01-01", "expired"),
    ({"hugo.yaml": "frontmatter: {date: [':filename']}"}, "content/2999-01-01-ash.md", "", "future"),
]  # fmt: skip


@pytest.mark.parametrize(("files", "path", "own", "why"), HUGO)
def test_a_hugo_page(files, path, own, why):
    assert_draft(ash({"hugo.yaml": ""} | files, path, own), why)
