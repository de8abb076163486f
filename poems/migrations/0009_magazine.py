import django.core.validators
import django.db.models.deletion
import modelcluster.contrib.taggit
import modelcluster.fields
import wagtail.fields
from django.conf import settings
from django.db import migrations, models

import poems.models.drafts
import poems.models.fields
import poems.models.routed


class Migration(migrations.Migration):
    dependencies = [
        ("poems", "0008_wishes_leave_revisions"),
        ("taggit", "0006_rename_taggeditem_content_type_object_id_taggit_tagg_content_8fc721_idx"),
        ("wagtailcore", "0098_apitoken"),
        ("wagtaildocs", "0014_alter_document_file_size"),
        ("wagtailimages", "0027_image_description"),
        migrations.swappable_dependency(settings.WAGTAIL_PAGE_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="EssayIndexPage",
            fields=[
                (
                    "page_ptr",
                    models.OneToOneField(
                        auto_created=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        parent_link=True,
                        primary_key=True,
                        serialize=False,
                        to=settings.WAGTAIL_PAGE_MODEL,
                    ),
                ),
                ("introduction", wagtail.fields.RichTextField(blank=True)),
            ],
            options={
                "abstract": False,
            },
            bases=("wagtailcore.page",),
        ),
        migrations.AddField(
            model_name="aboutpage",
            name="author",
            field=models.ForeignKey(
                blank=True,
                help_text="Their page under Poets, which gives the byline and the contributor’s note.",
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="poems.poetpage",
            ),
        ),
        migrations.AddField(
            model_name="aboutpage",
            name="byline",
            field=models.CharField(
                blank=True,
                help_text="Shown in place of the author’s name, or without one.",
                max_length=255,
            ),
        ),
        migrations.AddField(
            model_name="aboutpage",
            name="content",
            field=wagtail.fields.StreamField(
                [
                    ("text", 0),
                    ("heading", 1),
                    ("quotation", 4),
                    ("verse", 6),
                    ("picture", 8),
                    ("poem", 9),
                    ("footnote", 11),
                ],
                blank=True,
                block_lookup={
                    0: (
                        "wagtail.blocks.RichTextBlock",
                        (),
                        {
                            "features": ["h2", "h3", "bold", "italic", "link", "ul", "ol"],
                            "help_text": "For a footnote, type [^1] here and add a Footnote block labelled 1.",
                        },
                    ),
                    1: (
                        "wagtail.blocks.CharBlock",
                        (),
                        {"form_classname": "title", "icon": "title"},
                    ),
                    2: (
                        "wagtail.blocks.RichTextBlock",
                        (),
                        {"features": ["bold", "italic", "link"]},
                    ),
                    3: (
                        "wagtail.blocks.RichTextBlock",
                        (),
                        {"features": ["bold", "italic", "link"], "required": False},
                    ),
                    4: (
                        "wagtail.blocks.StructBlock",
                        [[("text", 2), ("source", 3)]],
                        {"icon": "openquote"},
                    ),
                    5: ("poems.models.blocks.VerseBlock", (), {}),
                    6: (
                        "wagtail.blocks.StructBlock",
                        [[("lines", 5), ("source", 3)]],
                        {"icon": "pilcrow"},
                    ),
                    7: ("wagtail.images.blocks.ImageBlock", [], {}),
                    8: (
                        "wagtail.blocks.StructBlock",
                        [[("image", 7), ("caption", 3)]],
                        {"icon": "image"},
                    ),
                    9: (
                        "wagtail.blocks.PageChooserBlock",
                        ("poems.PoemPage",),
                        {"label": "A poem of this site"},
                    ),
                    10: (
                        "wagtail.blocks.RegexBlock",
                        ("\\A[\\w-]{1,30}\\Z",),
                        {
                            "error_messages": {
                                "invalid": "Use one word or number, with no brackets."
                            },
                            "help_text": "A number or a word: 1 goes with [^1] in the text. Readers see the notes at the end, numbered in the order of their marks.",
                        },
                    ),
                    11: (
                        "wagtail.blocks.StructBlock",
                        [[("label", 10), ("text", 2)]],
                        {"icon": "list-ol"},
                    ),
                },
            ),
        ),
        # The text pages that a site already has are not announced.
        migrations.AddField(
            model_name="aboutpage",
            name="is_in_feed",
            field=models.BooleanField(
                default=False,
                help_text="Untick this for a page such as About.",
                verbose_name="announce it in the feed",
            ),
        ),
        migrations.AlterField(
            model_name="aboutpage",
            name="is_in_feed",
            field=models.BooleanField(
                default=True,
                help_text="Untick this for a page such as About.",
                verbose_name="announce it in the feed",
            ),
        ),
        migrations.AddField(
            model_name="collectionentry",
            name="section",
            field=models.CharField(
                blank=True, max_length=120, verbose_name="starts a section named"
            ),
        ),
        migrations.AddField(
            model_name="collectionpage",
            name="cover",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="wagtailimages.image",
            ),
        ),
        migrations.AddField(
            model_name="collectionpage",
            name="date",
            field=models.DateField(
                blank=True,
                help_text="Readers see the month and year. Issues go in this order.",
                null=True,
            ),
        ),
        migrations.AddField(
            model_name="collectionpage",
            name="is_issue",
            field=models.BooleanField(
                default=False,
                help_text="Publishing or scheduling an issue does the same for its new poems, essays and poets.",
                verbose_name="this is an issue",
            ),
        ),
        migrations.AddField(
            model_name="collectionpage",
            name="letter",
            field=wagtail.fields.StreamField(
                [
                    ("text", 0),
                    ("heading", 1),
                    ("quotation", 4),
                    ("verse", 6),
                    ("picture", 8),
                    ("poem", 9),
                    ("footnote", 11),
                ],
                blank=True,
                block_lookup={
                    0: (
                        "wagtail.blocks.RichTextBlock",
                        (),
                        {
                            "features": ["h2", "h3", "bold", "italic", "link", "ul", "ol"],
                            "help_text": "For a footnote, type [^1] here and add a Footnote block labelled 1.",
                        },
                    ),
                    1: (
                        "wagtail.blocks.CharBlock",
                        (),
                        {"form_classname": "title", "icon": "title"},
                    ),
                    2: (
                        "wagtail.blocks.RichTextBlock",
                        (),
                        {"features": ["bold", "italic", "link"]},
                    ),
                    3: (
                        "wagtail.blocks.RichTextBlock",
                        (),
                        {"features": ["bold", "italic", "link"], "required": False},
                    ),
                    4: (
                        "wagtail.blocks.StructBlock",
                        [[("text", 2), ("source", 3)]],
                        {"icon": "openquote"},
                    ),
                    5: ("poems.models.blocks.VerseBlock", (), {}),
                    6: (
                        "wagtail.blocks.StructBlock",
                        [[("lines", 5), ("source", 3)]],
                        {"icon": "pilcrow"},
                    ),
                    7: ("wagtail.images.blocks.ImageBlock", [], {}),
                    8: (
                        "wagtail.blocks.StructBlock",
                        [[("image", 7), ("caption", 3)]],
                        {"icon": "image"},
                    ),
                    9: (
                        "wagtail.blocks.PageChooserBlock",
                        ("poems.PoemPage",),
                        {"label": "A poem of this site"},
                    ),
                    10: (
                        "wagtail.blocks.RegexBlock",
                        ("\\A[\\w-]{1,30}\\Z",),
                        {
                            "error_messages": {
                                "invalid": "Use one word or number, with no brackets."
                            },
                            "help_text": "A number or a word: 1 goes with [^1] in the text. Readers see the notes at the end, numbered in the order of their marks.",
                        },
                    ),
                    11: (
                        "wagtail.blocks.StructBlock",
                        [[("label", 10), ("text", 2)]],
                        {"icon": "list-ol"},
                    ),
                },
                verbose_name="editor’s letter",
            ),
        ),
        migrations.AddField(
            model_name="collectionpage",
            name="number",
            field=models.CharField(
                blank=True, help_text="Such as 7, or Volume 2, No. 1.", max_length=50
            ),
        ),
        migrations.AddField(
            model_name="homepage",
            name="sections",
            field=wagtail.fields.StreamField(
                [
                    ("featured_issue", 1),
                    ("featured_poem", 4),
                    ("latest_poems", 7),
                    ("latest_essays", 10),
                    ("collections", 12),
                    ("prose", 25),
                ],
                blank=True,
                block_lookup={
                    0: (
                        "wagtail.blocks.PageChooserBlock",
                        ("poems.CollectionPage",),
                        {
                            "help_text": "Leave it empty, and the newest issue is always the one shown.",
                            "required": False,
                        },
                    ),
                    1: ("wagtail.blocks.StructBlock", [[("issue", 0)]], {"icon": "pick"}),
                    2: ("wagtail.blocks.CharBlock", (), {"default": "Featured poem"}),
                    3: (
                        "wagtail.blocks.PageChooserBlock",
                        ("poems.PoemPage",),
                        {"required": False},
                    ),
                    4: (
                        "wagtail.blocks.StructBlock",
                        [[("heading", 2), ("poem", 3)]],
                        {"icon": "pilcrow"},
                    ),
                    5: ("wagtail.blocks.CharBlock", (), {"default": "Latest poems"}),
                    6: (
                        "wagtail.blocks.IntegerBlock",
                        (),
                        {"default": 6, "label": "How many", "max_value": 60, "min_value": 1},
                    ),
                    7: (
                        "wagtail.blocks.StructBlock",
                        [[("heading", 5), ("count", 6)]],
                        {"icon": "list-ul"},
                    ),
                    8: ("wagtail.blocks.CharBlock", (), {"default": "Essays"}),
                    9: (
                        "wagtail.blocks.IntegerBlock",
                        (),
                        {"default": 3, "label": "How many", "max_value": 60, "min_value": 1},
                    ),
                    10: (
                        "wagtail.blocks.StructBlock",
                        [[("heading", 8), ("count", 9)]],
                        {"icon": "list-ul"},
                    ),
                    11: ("wagtail.blocks.CharBlock", (), {"default": "Issues and collections"}),
                    12: (
                        "wagtail.blocks.StructBlock",
                        [[("heading", 11), ("count", 6)]],
                        {"icon": "list-ul"},
                    ),
                    13: (
                        "wagtail.blocks.RichTextBlock",
                        (),
                        {
                            "features": ["h2", "h3", "bold", "italic", "link", "ul", "ol"],
                            "help_text": "For a footnote, type [^1] here and add a Footnote block labelled 1.",
                        },
                    ),
                    14: (
                        "wagtail.blocks.CharBlock",
                        (),
                        {"form_classname": "title", "icon": "title"},
                    ),
                    15: (
                        "wagtail.blocks.RichTextBlock",
                        (),
                        {"features": ["bold", "italic", "link"]},
                    ),
                    16: (
                        "wagtail.blocks.RichTextBlock",
                        (),
                        {"features": ["bold", "italic", "link"], "required": False},
                    ),
                    17: (
                        "wagtail.blocks.StructBlock",
                        [[("text", 15), ("source", 16)]],
                        {"icon": "openquote"},
                    ),
                    18: ("poems.models.blocks.VerseBlock", (), {}),
                    19: (
                        "wagtail.blocks.StructBlock",
                        [[("lines", 18), ("source", 16)]],
                        {"icon": "pilcrow"},
                    ),
                    20: ("wagtail.images.blocks.ImageBlock", [], {}),
                    21: (
                        "wagtail.blocks.StructBlock",
                        [[("image", 20), ("caption", 16)]],
                        {"icon": "image"},
                    ),
                    22: (
                        "wagtail.blocks.PageChooserBlock",
                        ("poems.PoemPage",),
                        {"label": "A poem of this site"},
                    ),
                    23: (
                        "wagtail.blocks.RegexBlock",
                        ("\\A[\\w-]{1,30}\\Z",),
                        {
                            "error_messages": {
                                "invalid": "Use one word or number, with no brackets."
                            },
                            "help_text": "A number or a word: 1 goes with [^1] in the text. Readers see the notes at the end, numbered in the order of their marks.",
                        },
                    ),
                    24: (
                        "wagtail.blocks.StructBlock",
                        [[("label", 23), ("text", 15)]],
                        {"icon": "list-ol"},
                    ),
                    25: (
                        "wagtail.blocks.StreamBlock",
                        [
                            [
                                ("text", 13),
                                ("heading", 14),
                                ("quotation", 17),
                                ("verse", 19),
                                ("picture", 21),
                                ("poem", 22),
                                ("footnote", 24),
                            ]
                        ],
                        {"icon": "doc-full"},
                    ),
                },
                help_text="With none, the page lists the latest poems and collections.",
            ),
        ),
        migrations.AddField(
            model_name="poempage",
            name="original_language",
            field=models.CharField(
                blank=True,
                max_length=35,
                validators=[
                    django.core.validators.RegexValidator(
                        "\\A[a-z]{2,3}(-[A-Za-z0-9]{2,8})*\\Z",
                        "Give a language tag such as en, fr or zh-Hant.",
                    )
                ],
                verbose_name="language of the original",
            ),
        ),
        migrations.AddField(
            model_name="poempage",
            name="original_text",
            field=poems.models.fields.VerseField(
                blank=True,
                help_text="If the poem is a translation. Each stanza faces the translation’s stanza of the same number. No model sees it.",
                verbose_name="the original",
            ),
        ),
        migrations.AddField(
            model_name="poempage",
            name="original_title",
            field=models.CharField(
                blank=True, max_length=255, verbose_name="title of the original"
            ),
        ),
        migrations.AddField(
            model_name="poempage",
            name="picture",
            field=models.ForeignKey(
                blank=True,
                help_text="Shown above the text. For a visual poem, leave the text empty.",
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="wagtailimages.image",
            ),
        ),
        migrations.AddField(
            model_name="poempage",
            name="picture_caption",
            field=models.CharField(blank=True, max_length=255, verbose_name="caption"),
        ),
        migrations.AddField(
            model_name="poempage",
            name="picture_description",
            field=models.TextField(
                blank=True,
                help_text="What a reader who cannot see the picture needs. Include any words in it.",
                verbose_name="text alternative",
            ),
        ),
        migrations.AddField(
            model_name="poempage",
            name="recording",
            field=models.ForeignKey(
                blank=True,
                help_text="An MP3, M4A, Ogg, Opus, FLAC or WAV file.",
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="wagtaildocs.document",
            ),
        ),
        migrations.AddField(
            model_name="poempage",
            name="recording_reader",
            field=models.CharField(blank=True, max_length=255, verbose_name="read by"),
        ),
        migrations.AddField(
            model_name="poetpage",
            name="portrait",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="wagtailimages.image",
            ),
        ),
        migrations.AddField(
            model_name="sitesettings",
            name="dark_accent",
            field=models.CharField(
                default="#f2a98f",
                max_length=7,
                validators=[
                    django.core.validators.RegexValidator(
                        "\\A#[0-9a-fA-F]{6}\\Z", "Give a colour such as #8c2f1c."
                    )
                ],
                verbose_name="accent",
            ),
        ),
        migrations.AddField(
            model_name="sitesettings",
            name="dark_ink",
            field=models.CharField(
                default="#e9e2d4",
                max_length=7,
                validators=[
                    django.core.validators.RegexValidator(
                        "\\A#[0-9a-fA-F]{6}\\Z", "Give a colour such as #8c2f1c."
                    )
                ],
                verbose_name="text",
            ),
        ),
        migrations.AddField(
            model_name="sitesettings",
            name="dark_paper",
            field=models.CharField(
                default="#1a1815",
                max_length=7,
                validators=[
                    django.core.validators.RegexValidator(
                        "\\A#[0-9a-fA-F]{6}\\Z", "Give a colour such as #8c2f1c."
                    )
                ],
                verbose_name="background",
            ),
        ),
        migrations.AddField(
            model_name="sitesettings",
            name="favicon",
            field=models.ForeignKey(
                blank=True,
                help_text="The small square picture on a browser’s tab.",
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="wagtailimages.image",
            ),
        ),
        migrations.AddField(
            model_name="sitesettings",
            name="footer_links",
            field=wagtail.fields.StreamField(
                [("page", 2), ("elsewhere", 5)],
                blank=True,
                block_lookup={
                    0: ("wagtail.blocks.PageChooserBlock", (), {"required": False}),
                    1: (
                        "wagtail.blocks.CharBlock",
                        (),
                        {"help_text": "If not the page’s title.", "required": False},
                    ),
                    2: (
                        "wagtail.blocks.StructBlock",
                        [[("page", 0), ("label", 1)]],
                        {"icon": "doc-empty", "label": "A page of this site"},
                    ),
                    3: ("wagtail.blocks.CharBlock", (), {}),
                    4: (
                        "wagtail.blocks.RegexBlock",
                        ("\\A(https?://|mailto:)\\S+\\Z",),
                        {
                            "error_messages": {
                                "invalid": "Start with https:// or mailto:, and use no spaces."
                            },
                            "max_length": 2000,
                        },
                    ),
                    5: (
                        "wagtail.blocks.StructBlock",
                        [[("label", 3), ("address", 4)]],
                        {"icon": "link-external", "label": "A link elsewhere"},
                    ),
                },
            ),
        ),
        migrations.AddField(
            model_name="sitesettings",
            name="footer_text",
            field=wagtail.fields.RichTextField(blank=True),
        ),
        migrations.AddField(
            model_name="sitesettings",
            name="light_accent",
            field=models.CharField(
                default="#8c2f1c",
                max_length=7,
                validators=[
                    django.core.validators.RegexValidator(
                        "\\A#[0-9a-fA-F]{6}\\Z", "Give a colour such as #8c2f1c."
                    )
                ],
                verbose_name="accent",
            ),
        ),
        migrations.AddField(
            model_name="sitesettings",
            name="light_ink",
            field=models.CharField(
                default="#24201a",
                max_length=7,
                validators=[
                    django.core.validators.RegexValidator(
                        "\\A#[0-9a-fA-F]{6}\\Z", "Give a colour such as #8c2f1c."
                    )
                ],
                verbose_name="text",
            ),
        ),
        migrations.AddField(
            model_name="sitesettings",
            name="light_paper",
            field=models.CharField(
                default="#fbf8f1",
                max_length=7,
                validators=[
                    django.core.validators.RegexValidator(
                        "\\A#[0-9a-fA-F]{6}\\Z", "Give a colour such as #8c2f1c."
                    )
                ],
                verbose_name="background",
            ),
        ),
        migrations.AddField(
            model_name="sitesettings",
            name="links_to_stall_maps",
            field=models.BooleanField(
                default=True,
                help_text="On a poem, collection or poet that has one.",
                verbose_name="link to stall maps",
            ),
        ),
        migrations.AddField(
            model_name="sitesettings",
            name="links_to_variorum",
            field=models.BooleanField(
                default=True,
                help_text="On a poem that has witnesses, notes on lines or proposals.",
                verbose_name="link to the variorum",
            ),
        ),
        migrations.AddField(
            model_name="sitesettings",
            name="logo",
            field=models.ForeignKey(
                blank=True,
                help_text="Shown beside the name, about 40 pixels high.",
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="wagtailimages.image",
            ),
        ),
        migrations.AddField(
            model_name="sitesettings",
            name="menu",
            field=wagtail.fields.StreamField(
                [("page", 2), ("elsewhere", 5)],
                blank=True,
                block_lookup={
                    0: ("wagtail.blocks.PageChooserBlock", (), {"required": False}),
                    1: (
                        "wagtail.blocks.CharBlock",
                        (),
                        {"help_text": "If not the page’s title.", "required": False},
                    ),
                    2: (
                        "wagtail.blocks.StructBlock",
                        [[("page", 0), ("label", 1)]],
                        {"icon": "doc-empty", "label": "A page of this site"},
                    ),
                    3: ("wagtail.blocks.CharBlock", (), {}),
                    4: (
                        "wagtail.blocks.RegexBlock",
                        ("\\A(https?://|mailto:)\\S+\\Z",),
                        {
                            "error_messages": {
                                "invalid": "Start with https:// or mailto:, and use no spaces."
                            },
                            "max_length": 2000,
                        },
                    ),
                    5: (
                        "wagtail.blocks.StructBlock",
                        [[("label", 3), ("address", 4)]],
                        {"icon": "link-external", "label": "A link elsewhere"},
                    ),
                },
                help_text="With none, the menu has the pages that are marked “Show in menus”.",
            ),
        ),
        migrations.AddField(
            model_name="sitesettings",
            name="model_use",
            field=models.CharField(
                choices=[
                    ("unless-refused", "On for every poem, unless its poet declines"),
                    ("with-consent", "On only where consent is recorded, or not needed"),
                    ("off", "Off: no model is downloaded or run"),
                ],
                default="unless-refused",
                max_length=20,
                verbose_name="model features",
            ),
        ),
        migrations.AddField(
            model_name="sitesettings",
            name="tagline",
            field=models.CharField(
                blank=True, help_text="A few words beside the name.", max_length=255
            ),
        ),
        migrations.AddField(
            model_name="sitesettings",
            name="time_zone",
            field=models.CharField(
                default="UTC",
                help_text="Dates are shown, and pages scheduled, in this zone.",
                max_length=64,
            ),
        ),
        migrations.AlterField(
            model_name="aboutpage",
            name="body",
            field=wagtail.fields.RichTextField(blank=True, verbose_name="opening"),
        ),
        migrations.AlterField(
            model_name="collectionentry",
            name="poem",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="collection_entries",
                to=settings.WAGTAIL_PAGE_MODEL,
                verbose_name="poem or essay",
            ),
        ),
        migrations.AlterField(
            model_name="poempage",
            name="note",
            field=poems.models.fields.VerseField(
                blank=True,
                help_text="Shown under the poem. For a link, write [the words](https://example.org).",
            ),
        ),
        migrations.AlterField(
            model_name="poempage",
            name="published_text",
            field=poems.models.fields.VerseField(
                blank=True,
                help_text="Spaces and blank lines stay as you type them. Tab indents; Esc and then Tab moves on. Ctrl-I or *asterisks* make italics. A line that starts with # is a heading.",
                verbose_name="poem",
            ),
        ),
        migrations.CreateModel(
            name="EssayPage",
            fields=[
                (
                    "page_ptr",
                    models.OneToOneField(
                        auto_created=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        parent_link=True,
                        primary_key=True,
                        serialize=False,
                        to=settings.WAGTAIL_PAGE_MODEL,
                    ),
                ),
                (
                    "byline",
                    models.CharField(
                        blank=True,
                        help_text="Shown in place of the author’s name, or without one.",
                        max_length=255,
                    ),
                ),
                (
                    "content",
                    wagtail.fields.StreamField(
                        [
                            ("text", 0),
                            ("heading", 1),
                            ("quotation", 4),
                            ("verse", 6),
                            ("picture", 8),
                            ("poem", 9),
                            ("footnote", 11),
                        ],
                        blank=True,
                        block_lookup={
                            0: (
                                "wagtail.blocks.RichTextBlock",
                                (),
                                {
                                    "features": ["h2", "h3", "bold", "italic", "link", "ul", "ol"],
                                    "help_text": "For a footnote, type [^1] here and add a Footnote block labelled 1.",
                                },
                            ),
                            1: (
                                "wagtail.blocks.CharBlock",
                                (),
                                {"form_classname": "title", "icon": "title"},
                            ),
                            2: (
                                "wagtail.blocks.RichTextBlock",
                                (),
                                {"features": ["bold", "italic", "link"]},
                            ),
                            3: (
                                "wagtail.blocks.RichTextBlock",
                                (),
                                {"features": ["bold", "italic", "link"], "required": False},
                            ),
                            4: (
                                "wagtail.blocks.StructBlock",
                                [[("text", 2), ("source", 3)]],
                                {"icon": "openquote"},
                            ),
                            5: ("poems.models.blocks.VerseBlock", (), {}),
                            6: (
                                "wagtail.blocks.StructBlock",
                                [[("lines", 5), ("source", 3)]],
                                {"icon": "pilcrow"},
                            ),
                            7: ("wagtail.images.blocks.ImageBlock", [], {}),
                            8: (
                                "wagtail.blocks.StructBlock",
                                [[("image", 7), ("caption", 3)]],
                                {"icon": "image"},
                            ),
                            9: (
                                "wagtail.blocks.PageChooserBlock",
                                ("poems.PoemPage",),
                                {"label": "A poem of this site"},
                            ),
                            10: (
                                "wagtail.blocks.RegexBlock",
                                ("\\A[\\w-]{1,30}\\Z",),
                                {
                                    "error_messages": {
                                        "invalid": "Use one word or number, with no brackets."
                                    },
                                    "help_text": "A number or a word: 1 goes with [^1] in the text. Readers see the notes at the end, numbered in the order of their marks.",
                                },
                            ),
                            11: (
                                "wagtail.blocks.StructBlock",
                                [[("label", 10), ("text", 2)]],
                                {"icon": "list-ol"},
                            ),
                        },
                    ),
                ),
                (
                    "standfirst",
                    models.TextField(
                        blank=True,
                        help_text="A sentence or two under the title, and in lists.",
                        max_length=500,
                    ),
                ),
                (
                    "author",
                    models.ForeignKey(
                        blank=True,
                        help_text="Their page under Poets, which gives the byline and the contributor’s note.",
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="poems.poetpage",
                    ),
                ),
            ],
            options={
                "verbose_name": "essay",
            },
            bases=("wagtailcore.page",),
        ),
        migrations.CreateModel(
            name="PoemTag",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "content_object",
                    modelcluster.fields.ParentalKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tagged_items",
                        to="poems.poempage",
                    ),
                ),
                (
                    "tag",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="%(app_label)s_%(class)s_items",
                        to="taggit.tag",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.AddField(
            model_name="poempage",
            name="tags",
            field=modelcluster.contrib.taggit.ClusterTaggableManager(
                blank=True,
                help_text="Readers can list the poems that share a tag.",
                through="poems.PoemTag",
                to="taggit.Tag",
                verbose_name="Tags",
            ),
        ),
    ]
