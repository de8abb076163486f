"""The guessing game has a switch on the poem and on the site, and a block on the home page."""

import wagtail.fields
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("poems", "0017_first_table"),
    ]

    operations = [
        migrations.AddField(
            model_name="poempage",
            name="offers_game",
            field=models.BooleanField(
                default=True,
                help_text="Let readers guess a few of the poem’s words among the model’s proposals.",
                verbose_name="offer the guessing game",
            ),
        ),
        migrations.AddField(
            model_name="sitesettings",
            name="offers_game",
            field=models.BooleanField(
                default=True,
                help_text="Readers can guess a few of a scored poem’s words among the model’s proposals.",
                verbose_name="offer the guessing game",
            ),
        ),
        migrations.AlterField(
            model_name="homepage",
            name="sections",
            field=wagtail.fields.StreamField(
                [
                    ("featured_issue", 1),
                    ("featured_poem", 4),
                    ("game", 7),
                    ("latest_poems", 10),
                    ("latest_essays", 13),
                    ("collections", 15),
                    ("prose", 28),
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
                    5: (
                        "wagtail.blocks.CharBlock",
                        (),
                        {"default": "Which word did the poet write?"},
                    ),
                    6: (
                        "wagtail.blocks.PageChooserBlock",
                        ("poems.PoemPage",),
                        {
                            "help_text": "Leave it empty, and one of the latest poems is offered.",
                            "required": False,
                        },
                    ),
                    7: (
                        "wagtail.blocks.StructBlock",
                        [[("heading", 5), ("poem", 6)]],
                        {"icon": "help", "label": "Guessing game"},
                    ),
                    8: ("wagtail.blocks.CharBlock", (), {"default": "Latest poems"}),
                    9: (
                        "wagtail.blocks.IntegerBlock",
                        (),
                        {"default": 6, "label": "How many", "max_value": 60, "min_value": 1},
                    ),
                    10: (
                        "wagtail.blocks.StructBlock",
                        [[("heading", 8), ("count", 9)]],
                        {"icon": "list-ul"},
                    ),
                    11: ("wagtail.blocks.CharBlock", (), {"default": "Essays"}),
                    12: (
                        "wagtail.blocks.IntegerBlock",
                        (),
                        {"default": 3, "label": "How many", "max_value": 60, "min_value": 1},
                    ),
                    13: (
                        "wagtail.blocks.StructBlock",
                        [[("heading", 11), ("count", 12)]],
                        {"icon": "list-ul"},
                    ),
                    14: ("wagtail.blocks.CharBlock", (), {"default": "Issues and collections"}),
                    15: (
                        "wagtail.blocks.StructBlock",
                        [[("heading", 14), ("count", 9)]],
                        {"icon": "list-ul"},
                    ),
                    16: (
                        "wagtail.blocks.RichTextBlock",
                        (),
                        {
                            "features": ["h2", "h3", "bold", "italic", "link", "ul", "ol"],
                            "help_text": "For a footnote, type [^1] here and add a Footnote block labelled 1.",
                        },
                    ),
                    17: (
                        "wagtail.blocks.CharBlock",
                        (),
                        {"form_classname": "title", "icon": "title"},
                    ),
                    18: (
                        "wagtail.blocks.RichTextBlock",
                        (),
                        {"features": ["bold", "italic", "link"]},
                    ),
                    19: (
                        "wagtail.blocks.RichTextBlock",
                        (),
                        {"features": ["bold", "italic", "link"], "required": False},
                    ),
                    20: (
                        "wagtail.blocks.StructBlock",
                        [[("text", 18), ("source", 19)]],
                        {"icon": "openquote"},
                    ),
                    21: ("poems.models.blocks.VerseBlock", (), {}),
                    22: (
                        "wagtail.blocks.StructBlock",
                        [[("lines", 21), ("source", 19)]],
                        {"icon": "pilcrow"},
                    ),
                    23: ("wagtail.images.blocks.ImageBlock", [], {}),
                    24: (
                        "wagtail.blocks.StructBlock",
                        [[("image", 23), ("caption", 19)]],
                        {"icon": "image"},
                    ),
                    25: (
                        "wagtail.blocks.PageChooserBlock",
                        ("poems.PoemPage",),
                        {"label": "A poem of this site"},
                    ),
                    26: (
                        "wagtail.blocks.RegexBlock",
                        ("\\A[\\w-]{1,30}\\Z",),
                        {
                            "error_messages": {
                                "invalid": "Use one word or number, with no brackets."
                            },
                            "help_text": "A number or a word: 1 goes with [^1] in the text. Readers see the notes at the end, numbered in the order of their marks.",
                        },
                    ),
                    27: (
                        "wagtail.blocks.StructBlock",
                        [[("label", 26), ("text", 18)]],
                        {"icon": "list-ol"},
                    ),
                    28: (
                        "wagtail.blocks.StreamBlock",
                        [
                            [
                                ("text", 16),
                                ("heading", 17),
                                ("quotation", 20),
                                ("verse", 22),
                                ("picture", 24),
                                ("poem", 25),
                                ("footnote", 27),
                            ]
                        ],
                        {"icon": "doc-full"},
                    ),
                },
                help_text="With none, the page lists the latest poems and collections.",
            ),
        ),
        migrations.AlterField(
            model_name="sitesettings",
            name="links_to_variorum",
            field=models.BooleanField(
                default=True,
                help_text="On a poem that has witnesses or notes on lines. Others link to their TEI.",
                verbose_name="link to the variorum",
            ),
        ),
    ]
