from scoring.authorship import MODEL, PERSON, carried_over, spans_of


def test_a_model_s_line_keeps_its_credit_when_one_edit_rewords_it_and_moves_lines():
    own, written = "the heron waits\nstill\nand so\n", "the reeds lean over"
    hands = [(PERSON, "")] * len(own) + [(MODEL, "m")] * len(written)
    recorded = {"text": own + written, "spans": spans_of(hands)}
    for text in (
        "still\nand so\nthe rushes lean over\nthe heron waits",
        "the rushes lean over\nthe heron sleeps\nstill\nand so",
    ):
        spans = [span for span in carried_over(recorded, text) if span["by"] == MODEL]
        assert [text[span["start"] : span["end"]].strip() for span in spans] == ["the", "lean over"]
